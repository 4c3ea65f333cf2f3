#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

/// The symbol is given by reference, or by its address.
template <bool IsToSymbol> Meaning copyWithSymbol(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  constexpr size_t kSymbol = IsToSymbol ? 0 : 1;
  std::array<NodeId, 2> ends{};
  ends[kSymbol] = call.address(kSymbol);
  if (call.count() > 3)
    ends[kSymbol] = nodes.offset(ends[kSymbol], call.argument(3), 1);
  ends[1 - kSymbol] = call.argument(1 - kSymbol);
  const NodeId bytes = call.argument(2, kUInt64);
  for (const auto [position, end] : llvm::enumerate(ends))
    call.steps.push_back(
        nodes.transfer(end, bytes, position == 0, {call.here().range, call.target(position).text}));
  return nodes.make(Op::CopyBytes, kVoid, {ends[0], ends[1], bytes});
}

template <int64_t Unit> Meaning setBytes(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  NodeId bytes = call.argument(2, kUInt64);
  if (Unit != 1)
    bytes = nodes.binary(Operator::Multiply, bytes, nodes.constant(Unit));
  const std::array area{call.argument(0, kPointer), bytes};
  call.steps.push_back(
      nodes.transfer(area[0], bytes, true, {call.here().range, call.target(0).text}));
  return nodes.setBytes(area, call.argument(1), Unit);
}

} // namespace

Rows copyRows() {
  static constexpr Row kRows[] = {
      {"",
       "cudaMemcpy, cudaMemcpyAsync, cuMemcpy, cuMemcpyAsync, cuMemcpyHtoD..., cuMemcpyDtoH..., "
       "cuMemcpyDtoD...",
       "sends($1, $2); receives($0, $2); copy($0, $1, $2)"},
      {"", "cudaMemcpyPeer, cudaMemcpyPeerAsync, cuMemcpyPeer...",
       "sends($2, $4); receives($0, $4); copy($0, $2, $4)"},
      {"", "cudaMemcpyToSymbol...", 3, copyWithSymbol<true>},
      {"", "cudaMemcpyFromSymbol...", 3, copyWithSymbol<false>},
      {"", "cudaMemcpy2D, cudaMemcpy2DAsync",
       "if ($5 > 0) { sends($2, ($5 - 1) * $3 + $4); receivesWithin($0, ($5 - 1) * $1 + $4) }"},
      {"", "cudaMemcpyToArray, cudaMemcpyToArrayAsync", "sends($3, $4)"},
      {"", "cudaMemcpyFromArray, cudaMemcpyFromArrayAsync", "receives($0, $4)"},
      {"", "cudaMemcpy2DToArray...", "if ($6 > 0) sends($3, ($6 - 1) * $4 + $5)"},
      {"", "cudaMemcpy2DFromArray...", "if ($6 > 0) receivesWithin($0, ($6 - 1) * $1 + $5)"},
      // With an array at either end, the width counts its elements; taken for bytes, that is no
      // more than is copied.
      {"", "cudaMemcpy3D, cudaMemcpy3DAsync, cudaMemcpy3DPeer...",
       "if ($0->extent.height > 0 && $0->extent.depth > 0) {"
       " sends($0->srcPtr.ptr, (($0->srcPos.z + $0->extent.depth - 1) * $0->srcPtr.ysize"
       " + $0->srcPos.y + $0->extent.height - 1) * $0->srcPtr.pitch + $0->srcPos.x + "
       "$0->extent.width);"
       " receivesWithin($0->dstPtr.ptr, (($0->dstPos.z + $0->extent.depth - 1) * $0->dstPtr.ysize"
       " + $0->dstPos.y + $0->extent.height - 1) * $0->dstPtr.pitch + $0->dstPos.x + "
       "$0->extent.width) }"},
      {"", "cudaMemset, cudaMemsetAsync, cuMemsetD8...", 3, setBytes<1>},
      {"", "cuMemsetD16...", 3, setBytes<2>},
      {"", "cuMemsetD32...", 3, setBytes<4>},
      {"", "cudaMemset2D...", "if ($4 > 0) receivesWithin($0, ($4 - 1) * $1 + $3)"},
      {"", "cudaMemset3D...",
       "if ($2.height > 0 && $2.depth > 0) receivesWithin($0.ptr, (($2.depth - 1) * $0.ysize + "
       "$2.height "
       "- 1) * $0.pitch + $2.width)"},
  };
  return kRows;
}

} // namespace indexlint::lower
