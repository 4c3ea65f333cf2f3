#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Properties.h"

namespace indexlint::lower {
namespace {

void storeAllocation(LibraryCall &call, NodeId target, NodeId bytes,
                     int64_t reach = kOnDeviceAlone) {
  const NodeId made =
      call.nodes.allocateUnset(bytes, {call.here().range, call.target(0).text}, reach);
  const bool isNumber = call.pointee(0)->isIntegerType();
  call.steps.push_back(
      call.nodes.store(target, isNumber ? call.nodes.cast(kUInt64, made) : made, call.target(0)));
}

template <int64_t Reach> Meaning allocation(LibraryCall &call) {
  if (call.pointee(0).isNull())
    return std::nullopt;
  const NodeId target = call.argument(0);
  storeAllocation(call, target, call.argument(1, kUInt64), Reach);
  return call.nodes.nothing();
}

/// A multiple of 32 that holds a row; GPUs round up to 512.
NodeId pitchFor(LibraryCall &call, NodeId rowBytes) {
  NodeBuilder &nodes = call.nodes;
  const auto wordsOf = [&](int64_t alignment) {
    return nodes.binary(Operator::CeilDivide, rowBytes, nodes.constant(alignment));
  };
  const NodeId typical = nodes.binary(Operator::Multiply, wordsOf(512), nodes.constant(16));
  const NodeId units = deviceProperty(nodes, "pitch / 32", wordsOf(32), typical, typical);
  return call.keep(nodes.binary(Operator::Multiply, units, nodes.constant(32)));
}

Meaning pitchedArea(LibraryCall &call) {
  const NodeId target = call.argument(0);
  const NodeId pitch = pitchFor(call, call.argument(2, kUInt64));
  const NodeId result = call.argument(1);
  call.steps.push_back(call.nodes.store(result, pitch, {call.here().range, "pitch"}));
  storeAllocation(call, target, call.nodes.binary(Operator::Multiply, pitch, call.argument(3)));
  return call.nodes.nothing();
}

Meaning pitchedVolume(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId result = call.argument(0);
  const NodeId extent = call.argument(1);
  const auto side = [&](uint64_t axis) {
    return nodes.load(kUInt64, nodes.field(extent, axis * kUInt64.bytes()));
  };
  const NodeId pitch = pitchFor(call, side(0));
  storeAllocation(
      call, result,
      nodes.binary(Operator::Multiply, pitch, nodes.binary(Operator::Multiply, side(1), side(2))));
  uint64_t offset = 0;
  for (const NodeId field : {pitch, side(0), side(1)})
    call.steps.push_back(nodes.store(nodes.field(result, offset += kUInt64.bytes()), field));
  return nodes.nothing();
}

Meaning symbolAddress(LibraryCall &call) {
  const NodeId target = call.argument(0);
  return call.nodes.store(target, call.nodes.make(Op::Pin, kPointer, {call.address(1)}));
}

} // namespace

Rows allocationRows() {
  static constexpr Row kRows[] = {
      {"", "cudaMalloc, cudaMallocAsync, cuMemAlloc, cuMemAlloc_v2", 2, allocation<kOnDeviceAlone>},
      {"",
       "cudaMallocManaged, cudaMallocHost, cudaHostAlloc, cuMemAllocManaged, cuMemAllocHost..., "
       "cuMemHostAlloc",
       2, allocation<kOnBothSides>},
      {"",
       "cudaMalloc, cudaMallocManaged, cudaMallocAsync, cudaMallocHost, cudaHostAlloc, "
       "cudaMallocFromPoolAsync, cuMemAlloc, cuMemAlloc_v2, cuMemAllocManaged, cuMemAllocAsync..., "
       "cuMemAllocFromPoolAsync..., cuMemAllocHost..., cuMemHostAlloc",
       "*$0 = allocate($1)"},
      {"", "cudaMallocPitch, cuMemAllocPitch...", 4, pitchedArea},
      {"", "cudaMalloc3D", 2, pitchedVolume},
      {"", "cudaHostGetDevicePointer, cuMemHostGetDevicePointer...", "*$0 = $1"},
      {"", "cudaGetSymbolAddress", 2, symbolAddress},
      {"", "cudaFree, cudaFreeAsync, cudaFreeHost, cuMemFree...", "free($0)"},
      {"", "THCudaMalloc", "return allocate($1)"},
      {"", "THCudaFree", "free($1)"},
      {"", "cudaHostRegister, cuMemHostRegister...", "pin($0)"},
      {"", "cudaFree..., cudaMemPrefetch..., cudaMemAdvise...", ""},
  };
  return kRows;
}

} // namespace indexlint::lower
