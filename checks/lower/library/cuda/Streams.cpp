#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

template <StreamOp Which> Meaning makeHandle(LibraryCall &call) {
  const NodeId target = call.argument(0);
  const NodeId flags = call.count() > 1 ? call.argument(1) : call.nodes.constant(0);
  return call.nodes.sequence({call.nodes.fill(target, kPointer.bytes(), Filling::Opaque),
                              streamOp(call.lowering, Which, {target, flags})});
}

template <StreamOp Which, size_t... Positions> Meaning withHandles(LibraryCall &call) {
  const NodeId done = streamOp(call.lowering, Which, Steps{call.argument(Positions)...});
  // Whoever asks whether work is done may go on only if it is.
  return call.name.ends_with("Query") ? call.nodes.sequence({done, call.yieldUnknown()}) : done;
}

} // namespace

Rows streamRows() {
  using enum StreamOp;
  static constexpr Row kRows[] = {
      {"", "cudaStreamCreate..., cuStreamCreate...", 1, makeHandle<MakeStream>},
      {"", "cudaEventCreate, cudaEventCreateWithFlags, cuEventCreate", 1, makeHandle<MakeEvent>},
      {"", "cudaEventRecord..., cuEventRecord...", 2, withHandles<Record, 1, 0>},
      {"", "cudaStreamWaitEvent..., cuStreamWaitEvent...", 2, withHandles<Follow, 0, 1>},
      {"", "cudaStreamSynchronize..., cuStreamSynchronize..., cudaStreamQuery, cuStreamQuery", 1,
       withHandles<AwaitStream, 0>},
      {"", "cudaEventSynchronize, cuEventSynchronize, cudaEventQuery, cuEventQuery", 1,
       withHandles<AwaitEvent, 0>},
  };
  return kRows;
}

} // namespace indexlint::lower
