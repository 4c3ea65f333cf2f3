#include "checks/lower/library/LibraryCall.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {

LibraryCall::LibraryCall(FunctionLowering &lowering, const CallSite &site)
    : lowering(lowering), unit(lowering.unit), nodes(lowering.nodes), site(site), name(site.name),
      type(site.destination ? kVoid : lowering.typeOf(*site.expression)), firstNode(nodes.count()),
      isTaken(count()) {}

bool LibraryCall::isGiven(size_t position) const {
  return position < count() && !llvm::isa<clang::CXXDefaultArgExpr>(site[position]);
}

clang::QualType LibraryCall::writtenType(const clang::Expr &expression) {
  return expression.IgnoreParenBaseCasts()->getType();
}

const clang::Expr &LibraryCall::take(size_t position) {
  isTaken.set(position);
  return site[position];
}

llvm::SmallVector<const clang::Expr *> LibraryCall::takeFrom(size_t first) {
  isTaken.set(first, count());
  return llvm::to_vector(site.arguments.drop_front(first));
}

NodeId LibraryCall::argument(size_t position) { return keep(lowering.value(take(position))); }

NodeId LibraryCall::address(size_t position) { return keep(lowering.lower(take(position))); }

NodeId LibraryCall::object() {
  if (!keptObject)
    keptObject = keep(site.object != nullptr ? lowering.objectAddress(site)
                                             : site.destination.value_or(nodes.unknown(kPointer)));
  return *keptObject;
}

clang::QualType LibraryCall::objectType() const {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(site.callee);
  return method != nullptr ? unit.context().getCanonicalTagType(method->getParent())
                           : clang::QualType(unit.context().VoidTy);
}

NodeId LibraryCall::yield(NodeId value) {
  if (site.destination)
    return nodes.sequence({nodes.store(*site.destination, value), nodes.nothing()});
  const clang::QualType result = site.expression->getType();
  if (!site.expression->isGLValue() || nodes.typeOf(value).isPointer())
    return type.isVoid() ? value : nodes.cast(type, value);
  const NodeId held = lowering.temporary(result, steps);
  const ScalarType scalar = unit.scalarType(result);
  return nodes.sequence(
      {nodes.store(held, scalar.isVoid() ? value : nodes.cast(scalar, value)), held});
}

NodeId LibraryCall::yieldUnknown(Opacity opacity, llvm::ArrayRef<NodeId> operands) {
  if (site.destination)
    return nodes.fill(*site.destination, unit.sizeOf(site.expression->getType()), Filling::Opaque);
  return nodes.unknown(type, opacity, operands, site.name);
}

Spelled LibraryCall::target(size_t position) {
  Spelled source = lowering.spell(site[position]);
  source.text =
      llvm::StringRef(lowering.spell(*site[position].IgnoreParenCasts()).text).ltrim("& ").str();
  return source;
}

clang::QualType LibraryCall::pointee(size_t position) const {
  const clang::QualType original = site[position].IgnoreParenCasts()->getType();
  return (original->isPointerType() ? original : site[position].getType())->getPointeeType();
}

bool LibraryCall::givesWork() const {
  const SourceRange own = lowering.spell(*site.expression).range;
  for (NodeId id = firstNode; id < nodes.count(); ++id)
    if (const Node &node = nodes[id];
        node.op == Op::Free
            ? name.starts_with("cu")
            : (node.op == Op::Launch || node.op == Op::Transfer) && node.range == own)
      return true;
  return false;
}

NodeId LibraryCall::finish(NodeId result) {
  if (givesWork()) {
    for (size_t position = 0; position < count() && !queue; ++position)
      if (isStream(site[position].getType()))
        queue = queueOf(lowering, site[position],
                        site[position].HasSideEffects(unit.context()) && !isTaken[position]
                            ? std::optional(argument(position))
                            : std::nullopt);
    Steps after{submission(lowering, site, queue)};
    if (usesScratch(site) && !site[0].HasSideEffects(unit.context()))
      after.insert(after.begin(), streamOp(lowering, StreamOp::Write, lowering.value(site[0])));
    result = followedBy(nodes, result, nodes.sequence(after));
  }
  Steps all;
  if (site.object != nullptr && !keptObject && site.object->HasSideEffects(unit.context()))
    all.push_back(lowering.objectAddress(site));
  for (size_t position = 0; position < count(); ++position)
    if (!isTaken[position] && isGiven(position) && site[position].HasSideEffects(unit.context()))
      all.push_back(lowering.lower(site[position]));
  all.append(steps);
  if (type.isVoid() || nodes.typeOf(result) == type)
    return nodes.after(all, result);
  all.push_back(result);
  return nodes.after(all, isStatusCode(site.callee->getReturnType()) ? nodes.make(Op::Status, type)
                                                                     : nodes.unknown(type));
}

const clang::TemplateArgument *templateArgumentOf(clang::QualType type, size_t position) {
  const auto *instance = type.isNull()
                             ? nullptr
                             : llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
                                   type->getAsCXXRecordDecl());
  return instance != nullptr && position < instance->getTemplateArgs().size()
             ? &instance->getTemplateArgs()[position]
             : nullptr;
}

clang::QualType typeArgumentOf(clang::QualType type, size_t position) {
  const clang::TemplateArgument *argument = templateArgumentOf(type, position);
  return argument != nullptr && argument->getKind() == clang::TemplateArgument::Type
             ? argument->getAsType()
             : clang::QualType();
}

std::optional<int64_t> numberArgumentOf(clang::QualType type, size_t position) {
  const clang::TemplateArgument *argument = templateArgumentOf(type, position);
  if (argument == nullptr || argument->getKind() != clang::TemplateArgument::Integral)
    return std::nullopt;
  return static_cast<int64_t>(argument->getAsIntegral().extOrTrunc(64).getZExtValue());
}

NodeId touch(FunctionLowering &lowering, NodeId address, clang::QualType element, bool isWrite,
             const Spelled &source) {
  NodeBuilder &nodes = lowering.nodes;
  if (const ScalarType scalar = lowering.unit.scalarType(element); !scalar.isVoid())
    return isWrite ? nodes.store(address, nodes.unknown(scalar, Opacity::Carried), source)
                   : nodes.load(scalar, address, source);
  Steps steps;
  const NodeId held = lowering.temporary(element, steps);
  return nodes.after(
      steps, lowering.copy(isWrite ? address : held, isWrite ? held : address, element, source));
}

} // namespace indexlint::lower
