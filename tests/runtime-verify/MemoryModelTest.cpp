#include "tests/runtime-verify/Harness.h"

namespace indexlint::runtime {
namespace {

using enum Replay::Fault;

class MemoryModel : public BackendTest {};

TEST_P(MemoryModel, GlobalRaceIsSeenWithAndWithoutAFinding) {
  Case given(Race, R"(
KERNEL(int *cells) {
  const int at = blockIdx.x * 32 + threadIdx.x;
  cells[at] = cells[at + 1]; // here
})",
             {2, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 260).at(0, 4)), isConfirmed("race"));
  EXPECT_THAT(verify(given.quiet()), isConfirmed("race"));
}

TEST_P(MemoryModel, GridBarrierOrdersBlocks) {
  Case given(Race, R"(
#include <cooperative_groups.h>
KERNEL(int *cells) {
  const int at = blockIdx.x * 32 + threadIdx.x;
  const int other = cells[127 - at]; // here
  cooperative_groups::this_grid().sync();
  cells[at] = other; // here
})",
             {4, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 512).at(0, 4)), isNotReproduced());
}

TEST_P(MemoryModel, GridBarrierThatABlockMissesIsSeen) {
  const Case given(DivergentBarrier, R"(
#include <cooperative_groups.h>
KERNEL() {
  if (blockIdx.x != 1)
    cooperative_groups::this_grid().sync(); // here
})",
                   {3, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("never come"));
}

TEST_P(MemoryModel, ClusterBarrierOrdersOnlyItsOwnBlocks) {
  Case given(Race, R"(
#include <cooperative_groups.h>
KERNEL(int *cells, int distance) {
  const int other = cells[blockIdx.x ^ distance]; // here
  cooperative_groups::this_cluster().sync();
  cells[blockIdx.x] = other; // here
})",
             {4, 1, 1}, {1, 1, 1});
  given.buffer("cells", 16).integer(1).at(0, 0).replay().cluster = {2, 1, 1};
  EXPECT_THAT(verify(given), isNotReproduced());
  given.replay().arguments.back().contents.front().bits = 2;
  EXPECT_THAT(verify(given), isConfirmed("race"));
}

TEST_P(MemoryModel, MisalignedVectorIsNamed) {
  Case given(Misaligned, R"(
KERNEL(float *cells) { *reinterpret_cast<float4 *>(cells + 3) = {}; } // here
)",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 64).at(0, 12)), isConfirmed("no multiple of 16"));
}

TEST_P(MemoryModel, UnsetSharedMemoryIsNamed) {
  Case given(UnsetRead, R"(
KERNEL(int *out) {
  __shared__ int parts[32];
  if (threadIdx.x < 31) parts[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = parts[threadIdx.x]; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 128)), isConfirmed("parts[31]"));
  EXPECT_THAT(verify(given.quiet()), isConfirmed("parts[31]"));
}

TEST_P(MemoryModel, MaskThatNamesAWaitingLaneIsSeen) {
  const Case given(WarpMask, R"(
KERNEL() {
  if (threadIdx.x < 8) __syncwarp(); // here
  __syncthreads();
})",
                   {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("never comes"));
}

TEST_P(MemoryModel, ShuffleFromAnAbsentLaneIsSeen) {
  Case given(WarpMask, R"(
KERNEL(int *out) { out[threadIdx.x] = __shfl_xor_sync(~0U, 1, 16); } // here
)",
             {1, 1, 1}, {16, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 64)), isConfirmed("lane 16"));
}

TEST_P(MemoryModel, FreedBufferIsNamed) {
  Case given(InvalidPointer, "\nKERNEL(int *old) { *old = 1; } // here", {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("old", 0, Replay::Sizing::Unreachable).at(0, 0)),
              isConfirmed("freed"));
}

TEST_P(MemoryModel, CopyPastTheEndIsRefused) {
  Case given(CopyOverrun, "", {1, 1, 1}, {1, 1, 1});
  Replay &replay = given.buffer("cells", 1000).at(0, 900).replay();
  replay.kernelLinkName.clear();
  replay.copiedBytes = 101;
  EXPECT_THAT(verify(given), isConfirmed("refuse"));
  replay.copiedBytes = 100;
  EXPECT_THAT(verify(given), isNotReproduced());
}

TEST_P(MemoryModel, MatrixTileIsChecked) {
  Case given(OutOfBounds, R"(
#include <mma.h>
using namespace nvcuda::wmma;
KERNEL(float *out) {
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.0F);
  store_matrix_sync(out, sums, 24, mem_row_major); // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 1024).at(0, 1024)), isConfirmed("out-of-bounds write"));
}

TEST_P(MemoryModel, AsynchronousCopyIsChecked) {
  Case given(OutOfBounds, R"(
KERNEL(const float4 *in) {
  __shared__ float4 stage[32];
  const unsigned first = __cvta_generic_to_shared(stage);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(first + threadIdx.x * 16), "l"(in + threadIdx.x)); // here
  asm volatile("cp.async.wait_all;");
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("in", 496).at(0, 496)), isConfirmed("1 out-of-bounds read"));
}

TEST_P(MemoryModel, DeviceFunctionComesFromAnotherFile) {
  Case given(OutOfBounds, R"(
__device__ int next(int at);
KERNEL(int *out) { out[next(threadIdx.x)] = 1; } // here
)",
             {1, 1, 1}, {32, 1, 1});
  given.replay().helperUnits = {
      given.files.write("next.cu", "__device__ int next(int at) { return at + 1; }")};
  EXPECT_THAT(verify(given.buffer("out", 128).at(0, 128)), isConfirmed("out[32]"));
}

INSTANTIATE_FOR_BACKENDS(MemoryModel);

} // namespace
} // namespace indexlint::runtime
