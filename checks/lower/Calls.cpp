#include "checks/frontend/parse/Models.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/lower/library/LibraryCall.h"

#include "checks/lower/library/Table.h"
#include "clang/AST/Attr.h"

namespace indexlint::lower {
namespace {

/// Whether the function is a small formula, such as a ceil-div, whose shape the rules want to see.
bool isFormula(const clang::FunctionDecl &function) {
  constexpr unsigned kMostStatements = 3;
  const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  return body != nullptr && body->size() <= kMostStatements && function.getNumParams() > 0 &&
         llvm::all_of(function.parameters(),
                      [](const clang::ParmVarDecl *parameter) {
                        return parameter->getType().getNonReferenceType()->isBuiltinType();
                      }) &&
         llvm::all_of(body->body(), llvm::IsaPred<clang::ReturnStmt, clang::DeclStmt>);
}

/// Whether it only looks a number up, as `size()` and `strlen` do.
bool isQuery(const clang::FunctionDecl &function) {
  const auto mayWrite = [](const clang::ParmVarDecl *parameter) {
    const clang::QualType target = parameter->getType()->getPointeeType();
    return !target.isNull() && !target.isConstQualified();
  };
  if (!function.getReturnType()->isIntegerType() || llvm::any_of(function.parameters(), mayWrite))
    return false;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr)
    return function.hasAttr<clang::PureAttr>() || function.hasAttr<clang::ConstAttr>();
  const clang::CXXRecordDecl &owner = *method->getParent();
  return method->isConst() && !owner.hasMutableFields() &&
         !llvm::StringRef(owner.getNameAsString()).contains("atomic");
}

Cooperation cooperationOf(const CallSite &libraryCall) {
  const llvm::StringRef library = libraryCall.library;
  const llvm::StringRef name = libraryCall.name;
  if (name == "__sincosf" || name == "__float_to_tf32")
    return Cooperation::None;
  if (library.empty() || library == "std")
    return name.starts_with("__") ? Cooperation::AnyThreads : Cooperation::None;
  const llvm::StringRef owner = libraryCall.className;
  return library == "cub" && (owner.starts_with("Block") || owner.starts_with("Warp"))
             ? Cooperation::Block
             : Cooperation::AnyThreads;
}

} // namespace

NodeId FunctionLowering::launchExtent(const clang::Expr &extent) {
  const NodeId object = lower(extent);
  return nodes.make(Op::Sequence, kPointer, {object}, 0, spell(extent));
}

NodeId FunctionLowering::launch(const clang::Expr &whole, NodeId kernel,
                                llvm::ArrayRef<NodeId> configuration,
                                llvm::ArrayRef<const clang::Expr *> arguments) {
  Steps operands{kernel};
  operands.append(configuration.begin(), configuration.end());
  for (const clang::Expr *argument : arguments)
    operands.push_back(value(*argument));
  return nodes.make(Op::Launch, kVoid, operands, 0,
                    {unit.rangeOf(whole.getSourceRange()), unit.stampOf(whole.getEndLoc())});
}

NodeId FunctionLowering::kernelCall(const clang::CUDAKernelCallExpr &expression) {
  const clang::CallExpr *configuration = expression.getConfig();
  if (configuration == nullptr || configuration->getNumArgs() < 4)
    return nodes.nothing();
  // Grid, block, shared bytes and stream come last; in device code other arguments precede them.
  const auto given =
      llvm::ArrayRef(configuration->getArgs(), configuration->getNumArgs()).take_back(4);
  const NodeId launched =
      launch(expression, value(*expression.getCallee()),
             {launchExtent(*given[0]), launchExtent(*given[1]), value(*given[2])},
             {expression.getArgs(), expression.getNumArgs()});
  // The place of a launch is its chevrons, which may stand lines below the kernel's name.
  nodes[launched].range =
      unit.rangeOf({configuration->getCallee()->getBeginLoc(), configuration->getRParenLoc()});
  return nodes.sequence(
      {launched, submit(*this, queueOf(*this, *given[3]), nodes[launched].range)});
}

NodeId FunctionLowering::trivialAssignment(const CallSite &site) {
  const clang::QualType type = llvm::cast<clang::CXXMethodDecl>(site.callee)
                                   ->getFunctionObjectParameterType()
                                   .getUnqualifiedType();
  // Through a temporary, so that the read and the write each have their own place.
  Steps steps;
  const NodeId held = temporary(type, steps);
  steps.push_back(copy(held, lower(site[0]), type, spell(site[0])));
  const NodeId target = nodes.keep(objectAddress(site), steps);
  steps.push_back(copy(target, held, type, spell(*site.object)));
  return nodes.after(steps, target);
}

NodeId FunctionLowering::call(CallSite site) {
  const clang::FunctionDecl &callee = *site.callee;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&callee);
  const ScalarType type = site.destination ? kVoid : typeOf(*site.expression);
  if (method != nullptr && method->isTrivial() && site.object != nullptr &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()))
    return trivialAssignment(site);

  const bool isLibrary = unit.isLibrary(callee);
  site.name = callee.getNameAsString();
  site.library = frontend::outermostNamespace(callee);
  if (method != nullptr && method->getParent()->getIdentifier() != nullptr)
    site.className = method->getParent()->getName();
  if (const std::optional<NodeId> summary = unit.table.summarise(*this, site))
    return *summary;
  // One that is in sight is followed, to learn whether it throws or exits.
  if (callee.isNoReturn() && !unit.isFollowed(callee))
    return nodes.make(callee.isExternC() || callee.getBuiltinID() != 0 ? Op::Abort : Op::Throw,
                      kVoid);
  if ((callee.isConstexpr() || callee.getBuiltinID() != 0) && site.expression->isPRValue() &&
      (isLibrary || (!isFormula(callee) && !unit.architectureTests.govern(callee)))) {
    if (const std::optional<NodeId> constant = folded(*site.expression))
      return *constant;
  }

  Steps operands{nodes.make(Op::Function, kPointer, {}, unit.functionIndex(callee))};
  if (site.isConstruction() && site.destination)
    operands.push_back(*site.destination);
  else if (site.object != nullptr)
    operands.push_back(objectAddress(site));
  for (const clang::Expr *argument : site.arguments.take_front(callee.getNumParams()))
    operands.push_back(lower(*argument));
  if (!site.isConstruction() && site.destination)
    operands.push_back(*site.destination);
  for (const clang::Expr *extra :
       site.arguments.drop_front(std::min<size_t>(callee.getNumParams(), site.arguments.size())))
    operands.push_back(lower(*extra));
  NodeId called =
      nodes.make(Op::Call, type, operands, isQuery(callee) ? unit.functionIndex(callee) + 1 : 0,
                 spell(*site.expression));
  nodes.detailed(isLibrary ? cooperationOf(site) : Cooperation::AnyThreads, called);
  if (isLibrary)
    called = withStreamEffects(*this, site, called);
  if (callee.isNoReturn())
    return nodes.sequence({called, nodes.make(Op::Abort, kVoid)});
  if (isLibrary && isStatusCode(callee.getReturnType()) &&
      !llvm::StringRef(site.name).ends_with("Query"))
    return nodes.sequence({called, nodes.make(Op::Status, type)});
  return called;
}

NodeId FunctionLowering::call(const clang::CallExpr &expression,
                              std::optional<NodeId> destination) {
  if (const auto *launched = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&expression))
    return kernelCall(*launched);
  CallSite site;
  site.expression = &expression;
  site.callee = expression.getDirectCallee();
  site.arguments = {expression.getArgs(), expression.getNumArgs()};
  site.destination = destination;
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(site.callee);
  if (const auto *onObject = llvm::dyn_cast<clang::CXXMemberCallExpr>(&expression)) {
    site.object = onObject->getImplicitObjectArgument();
  } else if (method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(expression)) {
    site.object = site.arguments.consume_front();
  }
  const auto *access =
      llvm::dyn_cast<clang::MemberExpr>(expression.getCallee()->IgnoreParenCasts());
  site.member = access != nullptr ? access->getBase() : site.object;
  if (method != nullptr && !method->isImplicitObjectMemberFunction())
    site.object = nullptr;
  if (method != nullptr && method->isVirtual() && site.object != nullptr &&
      (access == nullptr || !access->hasQualifier()))
    site.callee = method->getDevirtualizedMethod(site.object, false);
  if (site.callee != nullptr)
    return call(site);

  Steps operands;
  if (site.object != nullptr) {
    const uint32_t slot = function.registerCount++;
    const NodeId object = nodes.make(Op::Bind, kPointer, {objectAddress(site)}, slot);
    operands = {method != nullptr && method->isVirtual() && !unit.isLibrary(*method)
                    ? virtualCallee(object, method)
                    : nodes.sequence({object, nodes.unknown(kPointer)}),
                nodes.make(Op::Bound, kPointer, {}, slot)};
  } else {
    operands = {expression.getCallee()->getType()->isPlaceholderType()
                    ? nodes.unknown(kPointer)
                    : value(*expression.getCallee())};
  }
  for (const clang::Expr *argument : site.arguments)
    operands.push_back(lower(*argument));
  if (destination)
    operands.push_back(*destination);
  return nodes.make(Op::Call, destination ? kVoid : typeOf(expression), operands,
                    method != nullptr && isQuery(*method) ? unit.functionIndex(*method) + 1 : 0,
                    spell(expression));
}

} // namespace indexlint::lower
