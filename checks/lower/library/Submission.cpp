#include "checks/lower/library/Submission.h"

namespace indexlint::lower {
namespace {

using llvm::StringRef;

bool needsCleanUp(const clang::Stmt *part) {
  return part != nullptr && (llvm::isa<clang::CXXBindTemporaryExpr>(part) ||
                             llvm::any_of(part->children(), needsCleanUp));
}

Queue nullStream(FunctionLowering &lowering) { return {lowering.nodes.constant(0, kPointer)}; }

/// Only a policy that is spelled out at the call tells its stream.
NodeId submitWithPolicy(FunctionLowering &lowering, const CallSite &site) {
  const SourceRange range = lowering.spell(*site.expression).range;
  if (site.arguments.empty() || !classNameOf(site[0].getType()).contains("policy"))
    return submit(lowering, nullStream(lowering), range, kWaits);
  const clang::Expr *policy = site[0].IgnoreUnlessSpelledInSource();
  Queue queue = nullStream(lowering);
  if (const auto *on = llvm::dyn_cast<clang::CXXMemberCallExpr>(policy);
      on != nullptr && on->getNumArgs() == 1 && isStream(on->getArg(0)->getType())) {
    queue = queueOf(lowering, *on->getArg(0));
    policy = on->getImplicitObjectArgument()->IgnoreUnlessSpelledInSource();
  }
  const auto *named = llvm::dyn_cast<clang::DeclRefExpr>(policy);
  if (named == nullptr || !lowering.unit.isLibrary(*named->getDecl()))
    return streamOp(lowering, StreamOp::AwaitDevice);
  return submit(lowering, queue, range,
                named->getDecl()->getName().ends_with("nosync") ? 0 : kWaits);
}

/// For an algorithm whose own launches are not followed.
std::optional<NodeId> asSubmission(FunctionLowering &lowering, const CallSite &site, NodeId call) {
  NodeBuilder &nodes = lowering.nodes;
  if (site.arguments.size() != site.callee->getNumParams())
    return std::nullopt;
  Steps steps;
  Steps operands(nodes[call].operands.begin(), nodes[call].operands.end());
  for (NodeId &operand : llvm::drop_begin(operands))
    operand = nodes.keep(operand, steps);
  const auto arguments = llvm::ArrayRef(operands).slice(1, site.arguments.size());
  std::optional<Steps> touches;
  std::optional<Queue> queue;
  if (usesScratch(site)) {
    touches = {streamOp(lowering, StreamOp::Write, arguments[0])};
    for (const auto [given, value] : llvm::drop_begin(llvm::zip_equal(site.arguments, arguments)))
      if (isStream(given->getType()))
        queue = queueOf(lowering, *given, value);
      else if (given->isPRValue() && given->getType()->isPointerType())
        touches->push_back(nodes.when(arguments[0], streamOp(lowering, StreamOp::Read, value)));
  } else {
    touches = touchesOfAlgorithm(lowering, site, arguments);
  }
  if (!touches)
    return std::nullopt;
  steps.push_back(streamOp(lowering, StreamOp::Begin));
  steps.append(*touches);
  const Node original = nodes[call];
  const NodeId again =
      nodes.detailed(original.detail, nodes.make(Op::Call, original.type, operands, original.value,
                                                 {original.range, original.text}));
  return nodes.after(steps, followedBy(nodes, again, submission(lowering, site, queue)));
}

bool ordersNothing(StringRef name) {
  return name.ends_with("Destroy") ||
         llvm::any_of(std::array{"cudaGet", "cudaPeek", "cudaSetDevice", "cudaDeviceGet",
                                 "cudaEventElapsed", "cudaFunc", "cudaOccupancy", "cudaProfiler"},
                      [&](StringRef start) { return name.starts_with(start); });
}

} // namespace

bool isStatusCode(clang::QualType type) {
  const clang::EnumDecl *codes = type->getAsEnumDecl();
  if (codes == nullptr || codes->enumerators().empty())
    return false;
  const clang::EnumConstantDecl &first = **codes->enumerator_begin();
  return first.getInitVal().isZero() && first.getName().ends_with_insensitive("success");
}

bool isStream(clang::QualType type) {
  return type->isPointerType() && classNameOf(type->getPointeeType()) == "CUstream_st";
}

bool usesScratch(const CallSite &site) {
  return site.library == "cub" && site.className.starts_with("Device") && site.object == nullptr &&
         !site.arguments.empty() && site[0].getType()->isVoidPointerType();
}

Queue queueOf(FunctionLowering &lowering, const clang::Expr &stream, std::optional<NodeId> value) {
  // The evaluator passes over the stream, and so could not destroy what it makes.
  if (!value)
    value = needsCleanUp(&stream) ? lowering.nodes.unknown(kPointer) : lowering.value(stream);
  return {*value, llvm::isa<clang::CXXDefaultArgExpr>(stream) ? "" : lowering.spell(stream).text};
}

NodeId streamOp(FunctionLowering &lowering, StreamOp op, llvm::ArrayRef<NodeId> operands) {
  const bool isPerThread =
      lowering.unit.context().Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM").hasMacroDefinition();
  return lowering.nodes.detailed(
      op, lowering.nodes.make(Op::Stream, kVoid, operands, isPerThread ? kPerThreadStream : 0));
}

NodeId submit(FunctionLowering &lowering, const Queue &queue, SourceRange range, int64_t flags) {
  Steps operands{queue.stream};
  if (queue.mayStartEarly)
    operands.push_back(*queue.mayStartEarly);
  const NodeId id = streamOp(lowering, StreamOp::Submit, operands);
  Node &node = lowering.nodes[id];
  node.value |= flags;
  node.range = range;
  node.text = queue.name;
  return id;
}

NodeId submission(FunctionLowering &lowering, const CallSite &site, std::optional<Queue> queue) {
  const StringRef name = site.name;
  if (site.library == "thrust")
    return submitWithPolicy(lowering, site);
  const bool isOfRuntime =
      site.library.empty() && (name.starts_with("cuda") || name.starts_with("cuMem"));
  const bool isCopy = name.contains("Memcpy") || name.contains("Memset");
  // Another library may keep its stream in a handle, and may wait for its work.
  if ((!isOfRuntime || (!queue && !isCopy)) &&
      !(queue && (site.library == "cub" || name.starts_with("cuLaunch"))))
    return streamOp(lowering, StreamOp::AwaitDevice);
  return submit(lowering, queue ? *queue : nullStream(lowering),
                lowering.spell(*site.expression).range,
                (queue ? 0 : kWaitsForHostMemory) |
                    (name.contains("2D") || name.contains("3D") ? kLeavesGaps : 0));
}

NodeId withStreamEffects(FunctionLowering &lowering, const CallSite &site, NodeId call) {
  NodeBuilder &nodes = lowering.nodes;
  if (site.className.empty() ? site.library == "thrust" : usesScratch(site))
    if (const std::optional<NodeId> submitted = asSubmission(lowering, site, call))
      return *submitted;
  const bool mayWait =
      isStatusCode(site.callee->getReturnType()) ||
      llvm::any_of(site.arguments, [](auto *each) { return isStream(each->getType()); });
  return mayWait && !ordersNothing(site.name)
             ? followedBy(nodes, call, streamOp(lowering, StreamOp::AwaitDevice))
             : call;
}

NodeId followedBy(NodeBuilder &nodes, NodeId result, NodeId step) {
  if (nodes.typeOf(result).isVoid())
    return nodes.sequence({result, step});
  Steps steps;
  const NodeId kept = nodes.keep(result, steps);
  steps.push_back(step);
  return nodes.after(steps, kept);
}

} // namespace indexlint::lower
