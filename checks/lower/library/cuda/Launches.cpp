#include "checks/lower/library/Row.h"
#include "checks/model/program/Target.h"

#include "clang/Basic/TargetInfo.h"

namespace indexlint::lower {
namespace {

/// Goes through the first few attributes of a configuration. `visit` gets the condition that one
/// has this id, and the address of its value. False if they cannot be read.
bool forEachAttribute(LibraryCall &call, NodeId configuration, int64_t wanted,
                      llvm::function_ref<void(NodeId isMeant, NodeId value)> visit) {
  NodeBuilder &nodes = call.nodes;
  FunctionLowering &lowering = call.lowering;
  constexpr int64_t kMostAttributes = 4;
  const auto list = lowering.member(configuration, call.pointee(0), "attrs");
  const auto count = lowering.member(configuration, call.pointee(0), "numAttrs");
  if (!list || !count || !list->second->isPointerType())
    return false;
  const clang::QualType type = list->second->getPointeeType();
  for (int64_t index = 0; index < kMostAttributes; ++index) {
    const NodeId entry = nodes.field(nodes.load(kPointer, list->first),
                                     index * lowering.unit.sizeOf(type).value_or(0));
    const auto id = lowering.member(entry, type, "id");
    const auto value = lowering.member(entry, type, "val");
    if (!id || !value)
      return false;
    visit(nodes.binary(Operator::And,
                       nodes.binary(Operator::Less, nodes.constant(index, kUInt32),
                                    nodes.load(kUInt32, count->first)),
                       nodes.binary(Operator::Equal, nodes.load(kUInt32, id->first),
                                    nodes.constant(wanted))),
          value->first);
  }
  return true;
}

/// The address of the extents that the configuration's attributes give a cluster.
std::optional<NodeId> clusterOf(LibraryCall &call, NodeId configuration,
                                clang::QualType extentType) {
  NodeBuilder &nodes = call.nodes;
  constexpr int64_t kClusterDimension = 4;
  const NodeId cluster = call.lowering.temporary(extentType, call.steps);
  for (uint64_t axis = 0; axis < kAxes; ++axis)
    call.steps.push_back(
        nodes.store(nodes.field(cluster, axis * kUInt32.bytes()), nodes.constant(1, kUInt32)));
  if (!forEachAttribute(call, configuration, kClusterDimension, [&](NodeId isMeant, NodeId value) {
        call.steps.push_back(nodes.when(isMeant, call.lowering.copy(cluster, value, extentType)));
      }))
    return std::nullopt;
  return nodes.make(Op::Sequence, kPointer, {cluster}, 0, {call.here().range, "cluster"});
}

/// Whether they make it a programmatic dependent launch. Code for older GPUs has no wait to show.
NodeId mayStartEarly(LibraryCall &call, NodeId configuration) {
  NodeBuilder &nodes = call.nodes;
  constexpr int64_t kProgrammaticSerialization = 6;
  constexpr unsigned kFirstArchitecture = 90;
  NodeId isEarly = nodes.constant(0, kBool);
  llvm::StringRef processor = call.unit.context().getTargetInfo().getTargetOpts().CPU;
  if (unsigned architecture = 0; processor.consume_front("sm_") &&
                                 !processor.consumeInteger(10, architecture) &&
                                 architecture >= kFirstArchitecture)
    forEachAttribute(
        call, configuration, kProgrammaticSerialization, [&](NodeId isMeant, NodeId value) {
          isEarly = nodes.binary(Operator::Or, isEarly,
                                 nodes.binary(Operator::And, isMeant, nodes.load(kInt32, value)));
        });
  return isEarly;
}

NodeId packed(LibraryCall &call, llvm::ArrayRef<NodeId> operands) {
  const bool isPlain = call.name.contains("LaunchKernel");
  return call.nodes.detailed(
      kPackedArguments | (isPlain ? 0 : kMayBeCooperative),
      call.nodes.make(Op::Launch, kVoid, operands, 0,
                      {call.here().range, call.unit.stampOf(call.site.expression->getEndLoc())}));
}

Meaning notFollowed(LibraryCall &call) {
  call.unit.noteForeignLaunch(call.unit.rangeOf(call.site.expression->getExprLoc()),
                              "this form of the launch API is not followed");
  return std::nullopt;
}

/// Its kernels were checked where they were captured or added, but it is now that they write.
Meaning runGraph(LibraryCall &call) { return call.nodes.make(Op::Unseen, kVoid); }

Meaning capture(LibraryCall &call) {
  return call.nodes.detailed(UnseenCode::Capture, call.nodes.make(Op::Unseen, kVoid));
}

Meaning configured(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId configuration = call.argument(0);
  const auto part = [&](llvm::StringRef field) {
    return call.lowering.member(configuration, call.pointee(0), field);
  };
  const auto grid = part("gridDim");
  const auto block = part("blockDim");
  const auto sharedBytes = part("dynamicSmemBytes");
  if (!grid || !block || !sharedBytes)
    return std::nullopt;
  const std::optional<NodeId> cluster = clusterOf(call, configuration, grid->second);
  const NodeId kernel = call.argument(1);
  const NodeId launched = call.lowering.launch(
      *call.site.expression, kernel,
      {grid->first, block->first, nodes.load(kUInt64, sharedBytes->first)}, call.takeFrom(2));
  if (const auto stream = part("stream"))
    call.queue = {nodes.load(kPointer, stream->first), call.target(0).text + ".stream",
                  mayStartEarly(call, configuration)};
  if (cluster) {
    nodes[launched].operands.push_back(*cluster);
    nodes[launched].value = 1;
  }
  return nodes.detailed(kMayBeCooperative | (call.name.ends_with("ExC") ? kPackedArguments : 0),
                        launched);
}

Meaning byRuntime(LibraryCall &call) {
  return packed(call,
                {call.argument(0), call.lowering.launchExtent(call.take(1)),
                 call.lowering.launchExtent(call.take(2)), call.argument(4), call.argument(3)});
}

Meaning byDriver(LibraryCall &call) {
  const auto extents = [&](size_t first) {
    return call.nodes.extents(
        {call.argument(first), call.argument(first + 1), call.argument(first + 2)},
        call.lowering.spell(call[first]));
  };
  if (call[9].isNullPointerConstant(call.unit.context(),
                                    clang::Expr::NPC_ValueDependentIsNotNull) !=
          clang::Expr::NPCK_NotNull &&
      call.count() > 10 &&
      call[10].isNullPointerConstant(call.unit.context(),
                                     clang::Expr::NPC_ValueDependentIsNotNull) ==
          clang::Expr::NPCK_NotNull)
    return std::nullopt;
  return packed(call, {call.argument(0, kPointer), extents(1), extents(4),
                       call.argument(7, kUInt64), call.argument(9, kPointer)});
}

/// A node's arguments are copied when it is added, so that is where it counts as launched.
Meaning graphNode(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const size_t last = call.count() - 1;
  if (!call[last].getType()->isPointerType())
    return std::nullopt;
  const NodeId parameters = call.argument(last);
  const auto part = [&](llvm::StringRef field) {
    return call.lowering.member(parameters, call.pointee(last), field);
  };
  const auto kernel = part("func");
  const auto sharedBytes = part("sharedMemBytes");
  const auto arguments = part("kernelParams");
  const auto extents = [&](const std::string &name) -> Meaning {
    if (const auto whole = part(name))
      return whole->first;
    const auto first = part(name + "X");
    return first ? Meaning(first->first) : std::nullopt;
  };
  const Meaning grid = extents("gridDim");
  const Meaning block = extents("blockDim");
  if (!kernel || !grid || !block || !sharedBytes || !arguments)
    return std::nullopt;
  call.steps.push_back(*capture(call));
  if (call.name.contains("Add"))
    call.steps.push_back(nodes.fill(call.argument(0), kPointer.bytes(), Filling::Opaque));
  return packed(call, {nodes.load(kPointer, kernel->first), *grid, *block,
                       nodes.cast(kUInt64, nodes.load(kUInt32, sharedBytes->first)),
                       nodes.load(kPointer, arguments->first)});
}

/// The runtime and the driver number these attributes alike.
template <size_t Kernel, size_t Attribute> Meaning setAttribute(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId kernel = call.argument(Kernel, kPointer);
  const NodeId attribute = call.argument(Attribute, kInt32);
  const NodeId value = call.argument(Attribute + 1);
  for (const auto &[number, limit] :
       {std::pair(8, KernelLimit::SharedBytes), std::pair(14, KernelLimit::ClusterBlocks)}) {
    const NodeId isMeant = nodes.binary(Operator::Equal, attribute, nodes.constant(number));
    clang::Expr::EvalResult known;
    // A request that is never made must not seem to be made somewhere in the file.
    if (!call[Attribute].EvaluateAsInt(known, call.unit.context()) || known.Val.getInt() == number)
      call.steps.push_back(nodes.when(
          isMeant, nodes.detailed(limit, nodes.make(Op::OptIn, kVoid, {kernel, value}))));
  }
  return nodes.nothing();
}

} // namespace

Rows launchRows() {
  static constexpr Row kRows[] = {
      {"", "cudaLaunchKernelEx...", 2, configured},
      {"", "cudaLaunchKernel, cudaLaunchCooperativeKernel, cudaLaunchKernel_ptsz", 5, byRuntime},
      {"", "cuLaunchKernel, cuLaunchKernel_ptsz, cuLaunchCooperativeKernel", 10, byDriver},
      {"",
       "cu...GraphAddKernelNode, cuGraphAddKernelNode..., cu...KernelNodeSetParams, "
       "cu...KernelNodeSetParams_v2",
       2, graphNode},
      {"", "cudaGraphLaunch..., cuGraphLaunch...", 0, runGraph},
      {"", "cudaStreamBeginCapture..., cuStreamBeginCapture...", 0, capture},
      {"", "cudaGetFuncBySymbol, cudaGetKernel, cuKernelGetFunction", "*$0 = $1"},
      {"", "cudaFuncSetAttribute, cudaKernelSetAttributeForDevice, cuFuncSetAttribute", 3,
       setAttribute<0, 1>},
      {"", "cuKernelSetAttribute", 3, setAttribute<2, 0>},
      {"",
       "cudaLaunch...Kernel, cudaLaunchKernel..., cudaLaunchCooperativeKernel..., "
       "cuLaunchKernel..., cuLaunchCooperativeKernel..., "
       "cuLaunchGrid..., cu...GraphAddKernelNode, cuGraphAddKernelNode..., "
       "cu...KernelNodeSetParams, cu...KernelNodeSetParams_v2, "
       "cudaGraphAddNode..., cuGraphAddNode...",
       0, notFollowed},
  };
  return kRows;
}

} // namespace indexlint::lower
