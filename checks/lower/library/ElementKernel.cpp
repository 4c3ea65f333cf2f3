#include "checks/lower/library/ElementKernel.h"

#include "checks/model/program/Target.h"

namespace indexlint::lower {

std::optional<NodeId> launchPerElement(LibraryCall &call, NodeId count,
                                       llvm::ArrayRef<Capture> captures, ElementBody body) {
  constexpr int64_t kThreads = 256;
  const Spelled place = call.here();
  Function kernel = madeFunction(call.site.name, place.range);
  kernel.isKernel = kernel.isElementwise = true;
  const std::optional<NodeId> pointer = call.lowering.makeFunction(
      std::move(kernel), [&](FunctionLowering &inner) -> std::optional<NodeId> {
        NodeBuilder &nodes = inner.nodes;
        const NodeId limit = inner.parameter("count", call.unit.context().LongLongTy);
        Steps given;
        for (const Capture &capture : captures)
          given.push_back(inner.parameter(capture.name, capture.type));
        const NodeId first = nodes.binary(Operator::Multiply,
                                          nodes.cast(kInt64, nodes.builtin(Builtin::BlockIdx, 0)),
                                          nodes.constant(kThreads));
        Steps steps;
        const NodeId index = nodes.keep(
            nodes.binary(Operator::Add, first, nodes.builtin(Builtin::ThreadIdx, 0)), steps);
        const std::optional<NodeId> work = body(inner, index, given);
        return work ? std::optional(nodes.after(
                          steps, nodes.when(nodes.binary(Operator::Less, index, limit), *work)))
                    : work;
      });
  if (!pointer)
    return std::nullopt;

  NodeBuilder &nodes = call.nodes;
  Steps steps;
  count = nodes.keep(nodes.cast(kInt64, count), steps);
  const NodeId threads = nodes.constant(kThreads);
  const NodeId one = nodes.constant(1);
  Steps operands{
      *pointer,
      nodes.extents({nodes.binary(Operator::CeilDivide, count, threads), one, one}, place),
      nodes.extents({threads, one, one}, place), nodes.constant(0, kUInt64), count};
  for (const Capture &capture : captures)
    operands.push_back(capture.value);
  return nodes.after(steps, nodes.when(nodes.binary(Operator::Less, nodes.constant(0), count),
                                       nodes.make(Op::Launch, kVoid, operands, 0, place)));
}

} // namespace indexlint::lower
