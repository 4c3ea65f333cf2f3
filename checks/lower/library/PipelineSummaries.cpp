#include "checks/lower/library/Summaries.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

/// Whether it is a `cuda::pipeline<cuda::thread_scope_thread>`.
bool isOwnPipeline(clang::QualType type) {
  const auto *instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (instance == nullptr || classNameOf(type) != "pipeline" ||
      instance->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Integral)
    return false;
  const clang::TemplateArgument &scope = instance->getTemplateArgs()[0];
  const clang::EnumDecl *scopes = scope.getIntegralType()->getAsEnumDecl();
  return scopes != nullptr && llvm::any_of(scopes->enumerators(), [&](const auto *each) {
           return each->getName() == "thread_scope_thread" &&
                  llvm::APSInt::isSameValue(each->getInitVal(), scope.getAsIntegral());
         });
}

// The copy may happen as soon as it is asked for.
NodeId copyAtOnce(FunctionLowering &lowering, const CallSite &call) {
  NodeBuilder &nodes = lowering.nodes;
  const NodeId size = lowering.value(call[2]);
  const NodeId bytes = nodes.typeOf(size).isPointer() ? nodes.load(kUInt64, size) : size;
  const NodeId copy =
      nodes.make(Op::CopyBytes, kVoid, {lowering.value(call[0]), lowering.value(call[1]), bytes}, 0,
                 {lowering.spell(*call.expression).range, {}});
  return nodes.sequence(
      {copy, nodes.unknown(call.destination ? kVoid : lowering.typeOf(*call.expression))});
}

} // namespace

std::optional<NodeId> summarisePipelineCall(FunctionLowering &lowering, const CallSite &call) {
  NodeBuilder &nodes = lowering.nodes;
  const size_t count = call.arguments.size();
  // A fourth argument of the primitive asks for zeros in place of some of the bytes.
  if ((call.name == "__pipeline_memcpy_async" &&
       (count == 3 || (count == 4 && llvm::isa<clang::CXXDefaultArgExpr>(call[3])))) ||
      (call.library == "cuda" && call.name == "memcpy_async" && count == 4 &&
       call[0].getType()->isPointerType()))
    return copyAtOnce(lowering, call);
  if (call.name == "__pipeline_commit" || call.name == "__pipeline_wait_prior")
    return nodes.nothing();
  if (call.library != "cuda")
    return std::nullopt;
  if (call.className == "aligned_size_t" && call.isConstruction() && call.destination &&
      count == 1 && call[0].getType()->isIntegerType())
    return nodes.store(*call.destination, nodes.cast(kUInt64, lowering.value(call[0])));
  const bool isOwn = isOwnPipeline(call.expression->getType()) ||
                     (call.object != nullptr && isOwnPipeline(call.object->getType())) ||
                     (count == 1 && isOwnPipeline(call[0].getType()));
  return isOwn && (call.destination || call.expression->getType()->isVoidType())
             ? std::optional(nodes.nothing())
             : std::nullopt;
}

} // namespace indexlint::lower
