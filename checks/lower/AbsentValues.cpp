#include "checks/frontend/recover/AbsentNames.h"
#include "checks/lower/FunctionLowering.h"

#include "llvm/Support/xxhash.h"

namespace indexlint::lower {

NodeId FunctionLowering::absentValue(AbsentKind kind, llvm::StringRef name,
                                     llvm::ArrayRef<NodeId> operands, const clang::Expr &spelled) {
  Spelled source = spell(spelled);
  if (source.text.empty())
    source.text = name;
  return nodes.detailed(kind, nodes.make(Op::Absent, kPointer, operands,
                                         static_cast<int64_t>(llvm::xxh3_64bits(name)), source));
}

// Through a copy, so that in a buffer the whole element is read.
NodeId FunctionLowering::absentNumber(NodeId address, const clang::Expr &spelled) {
  const clang::QualType type =
      spelled.getType()->isPointerType() ? spelled.getType()->getPointeeType() : spelled.getType();
  Steps steps;
  const NodeId held = temporary(type, steps);
  steps.push_back(copy(held, address, type, spell(spelled)));
  return nodes.after(steps, nodes.load(kInt64, nodes.field(held, kAbsentNumberOffset)));
}

NodeId FunctionLowering::absentName(const clang::DeclRefExpr &reference) {
  std::string name = reference.getDecl()->getNameAsString();
  if (reference.hasQualifier())
    name = unit.spellingOf(reference.getQualifierLoc().getSourceRange()) + name;
  // What stands for code with errors is like nothing else.
  if (name == "$")
    name += std::to_string(function.nodes.size()) + function.name;
  return absentValue(AbsentKind::Name, name, {}, reference);
}

NodeId FunctionLowering::absentMember(const clang::MemberExpr &access) {
  const clang::Expr &base = *access.getBase();
  const llvm::StringRef name = access.getMemberDecl()->getName();
  if (llvm::isa<clang::CXXThisExpr>(base.IgnoreParenImpCasts()))
    return absentValue(AbsentKind::Name, name, {}, access);
  const NodeId object = lower(base);
  const bool isOfAbsent =
      frontend::isAbsentType(access.isArrow() ? base.getType()->getPointeeType() : base.getType());
  return absentValue(AbsentKind::Member, name, isOfAbsent ? absentNumber(object, base) : object,
                     access);
}

} // namespace indexlint::lower
