#include "checks/frontend/parse/Models.h"
#include "checks/lower/library/LibraryCall.h"

#include "clang/AST/Attr.h"

namespace indexlint::lower {
namespace {

llvm::StringRef modelNameOf(const clang::FunctionDecl &function) {
  if (llvm::isa<clang::CXXConstructorDecl>(function))
    return "construct";
  static constexpr std::pair<clang::OverloadedOperatorKind, llvm::StringRef> kOperators[] = {
      {clang::OO_PlusPlus, "increment"}, {clang::OO_MinusMinus, "decrement"},
      {clang::OO_PlusEqual, "add"},      {clang::OO_MinusEqual, "subtract"},
      {clang::OO_Plus, "plus"},          {clang::OO_Minus, "minus"},
      {clang::OO_EqualEqual, "equal"},   {clang::OO_ExclaimEqual, "unequal"},
      {clang::OO_Less, "less"},          {clang::OO_Subscript, "subscript"},
      {clang::OO_Star, "dereference"},   {clang::OO_Arrow, "arrow"},
      {clang::OO_Equal, "assignment"}};
  for (const auto &[kind, name] : kOperators)
    if (function.getOverloadedOperator() == kind)
      return name;
  return function.getIdentifier() != nullptr ? function.getName() : "";
}

/// A free operator belongs to the first class among its operands.
llvm::StringRef ownerOf(const clang::FunctionDecl &function) {
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function))
    return classNameOf(method->getFunctionObjectParameterType());
  if (function.isOverloadedOperator())
    for (const clang::ParmVarDecl *parameter : function.parameters())
      if (const llvm::StringRef name = classNameOf(parameter->getType().getNonReferenceType());
          !name.empty())
        return name;
  return "";
}

/// The pointer that an iterator is; null for another type. Those of maps are no pointers into
/// arrays, so an algorithm cannot take them.
clang::QualType pointerIn(clang::QualType type, bool isForAlgorithm, clang::ASTContext &context) {
  const llvm::StringRef name = classNameOf(type);
  const clang::QualType argument = typeArgumentOf(type);
  if (argument.isNull())
    return {};
  if (name == "__normal_iterator" || name == "normal_iterator")
    return argument->isPointerType() ? argument : pointerIn(argument, isForAlgorithm, context);
  const bool isOfMap =
      name.contains("_iterator") && (name.starts_with("_Rb_tree_") || name.starts_with("_Node_"));
  return name == "device_ptr" || (isOfMap && !isForAlgorithm) ? context.getPointerType(argument)
                                                              : clang::QualType();
}

} // namespace

bool FunctionLowering::lowerModel(const clang::FunctionDecl &declaration) {
  const llvm::StringRef library = frontend::outermostNamespace(declaration);
  const llvm::StringRef owner = ownerOf(declaration);
  const llvm::StringRef name = modelNameOf(declaration);
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
  if (!llvm::is_contained({"", "std", "__gnu_cxx", "thrust"}, library) || name.empty() ||
      (owner.empty() && (method != nullptr || declaration.isOverloadedOperator())) ||
      (library.empty() && !declaration.isExternC()) || !unit.synthesis.hasModel(owner, name))
    return false;
  clang::ASTContext &context = unit.context();
  const clang::SourceLocation place = declaration.getLocation();
  llvm::SmallVector<const clang::Expr *> arguments;
  const auto pass = [&](NodeId address, clang::QualType type) {
    const clang::QualType pointer = pointerIn(type, owner.empty(), context);
    arguments.push_back(
        standIn(address, pointer.isNull() ? type : pointer, clang::VK_LValue, place));
  };
  if (thisPointer)
    pass(*thisPointer, method->getFunctionObjectParameterType());
  for (const clang::ParmVarDecl *parameter : declaration.parameters()) {
    const clang::QualType type = parameter->getType();
    const NodeId local = nodes.local(locals.lookup(parameter));
    if (const llvm::StringRef given = classNameOf(type.getNonReferenceType());
        given != "allocator" && !given.contains("execution_policy"))
      pass(type->isReferenceType() || unit.isAggregate(type) ? nodes.load(kPointer, local) : local,
           type.getNonReferenceType());
  }
  const clang::CallExpr *called = unit.synthesis.modelCall(owner, name, arguments, place);
  // The evaluator makes more of a small class's own code than of a model that it does not follow.
  if (called != nullptr && method != nullptr && unit.isFollowed(declaration) &&
      !called->getDirectCallee()->hasAttr<clang::AlwaysInlineAttr>())
    return false;
  const clang::QualType result = declaration.getReturnType();
  const bool givesIterator = !pointerIn(result, owner.empty(), context).isNull();
  if (called == nullptr || (givesIterator && !called->getType()->isPointerType()) ||
      (returnSlot && !givesIterator &&
       !clang::ASTContext::hasSameUnqualifiedType(result, called->getType())) ||
      (result->isReferenceType() && !called->isGLValue()))
    return false;
  function.body = fullExpression([&] {
    if (result->isVoidType())
      return lower(*called);
    if (returnSlot)
      return givesIterator ? nodes.store(*returnSlot, value(*called))
                           : initialise(*returnSlot, result, *called);
    return nodes.make(Op::Return, kVoid,
                      {result->isReferenceType()
                           ? lower(*called)
                           : nodes.cast(unit.scalarType(result), value(*called))});
  });
  // Thrust may make it a kernel, whose memory the evaluator's host cannot reach.
  function.hasModel =
      !called->getDirectCallee()->hasAttr<clang::AlwaysInlineAttr>() || library == "thrust";
  function.definition = function.hasModel ? Definition::Library : Definition::Here;
  return true;
}

} // namespace indexlint::lower
