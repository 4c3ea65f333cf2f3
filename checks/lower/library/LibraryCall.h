#pragma once

#include "checks/lower/FunctionLowering.h"
#include "checks/lower/library/Submission.h"

#include "llvm/ADT/SmallBitVector.h"

namespace indexlint::lower {

/// A call that a row of the table is turning into nodes. Arguments that the row does not ask for
/// are still evaluated for their effects.
class LibraryCall {
public:
  LibraryCall(FunctionLowering &lowering, const CallSite &site);

  size_t count() const { return site.arguments.size(); }
  const clang::Expr &operator[](size_t position) const { return site[position]; }
  /// Whether the call spells the argument out.
  bool isGiven(size_t position) const;
  /// The argument's class or the object's, whatever base it was converted to.
  static clang::QualType writtenType(const clang::Expr &expression);

  /// A scalar's value or a struct's address, evaluated here once.
  NodeId argument(size_t position);
  NodeId argument(size_t position, ScalarType wanted) {
    return nodes.cast(wanted, argument(position));
  }
  /// The same, but an lvalue's address.
  NodeId address(size_t position);
  /// For a caller that lowers the argument itself.
  const clang::Expr &take(size_t position);
  llvm::SmallVector<const clang::Expr *> takeFrom(size_t first);
  /// The address of the object that is called or built.
  NodeId object();
  bool hasObject() const {
    return site.object != nullptr || (site.isConstruction() && site.destination);
  }
  clang::QualType objectType() const;

  NodeId keep(NodeId value) { return nodes.keep(value, steps); }
  /// The word that libraries' pointers, iterators and containers begin with.
  NodeId pointerIn(NodeId holder) { return nodes.load(kPointer, holder); }
  /// The address of the word after it.
  NodeId countField(NodeId holder) { return nodes.field(holder, kPointer.bytes()); }
  NodeId countIn(NodeId holder) { return nodes.load(kUInt64, countField(holder)); }

  /// The call's result, be it returned as it is, by reference or in a struct's first word.
  NodeId yield(NodeId value);
  /// A result of which nothing is known but what it depends on.
  NodeId yieldUnknown(Opacity opacity = Opacity::Unmodelled, llvm::ArrayRef<NodeId> operands = {});
  Spelled here() { return {lowering.spell(*site.expression).range, {}}; }
  /// What a pointer argument points to, as a note shows it: `a[i]` for `&a[i]`.
  Spelled target(size_t position);
  /// The type that an argument pointed to before it was converted to `void *`.
  clang::QualType pointee(size_t position) const;

  /// The whole call. A result that is void stands for any, or for a status.
  NodeId finish(NodeId result);

  FunctionLowering &lowering;
  UnitLowering &unit;
  NodeBuilder &nodes;
  const CallSite &site;
  llvm::StringRef name;
  /// Void for a struct.
  ScalarType type;
  Steps steps;
  /// Where its work goes, if no argument is that stream.
  std::optional<Queue> queue;

private:
  /// Whether the row has made a launch, a transfer or a free.
  bool givesWork() const;

  NodeId firstNode;
  llvm::SmallBitVector isTaken;
  std::optional<NodeId> keptObject;
};

/// Null unless the type is an instance of a class template with such an argument.
const clang::TemplateArgument *templateArgumentOf(clang::QualType type, size_t position);
clang::QualType typeArgumentOf(clang::QualType type, size_t position = 0);
std::optional<int64_t> numberArgumentOf(clang::QualType type, size_t position);

/// One element is read, or overwritten with what is not known.
NodeId touch(FunctionLowering &lowering, NodeId address, clang::QualType element, bool isWrite,
             const Spelled &source);

} // namespace indexlint::lower
