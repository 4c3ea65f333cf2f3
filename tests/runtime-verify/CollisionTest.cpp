#include "tests/runtime-verify/Harness.h"

namespace indexlint::runtime {
namespace {

using Collisions = BackendTest;
using enum Replay::Fault;

TEST_P(Collisions, CountsOverlapsAndNamesBothThreads) {
  Case given(Overlap, R"(
KERNEL(int *cells) {
  cells[blockIdx.x * blockDim.x + threadIdx.x] += 1; // here
})",
             {4, 1, 1}, {32, 8, 1});
  const Verification result = verify(given.buffer("cells", 512));
  ASSERT_THAT(result, isConfirmed("896 overlapping writes at line 3"));
  const std::vector<ThreadId> &threads = result.observed->threads;
  ASSERT_EQ(threads.size(), 2U);
  EXPECT_EQ(threads[0].threadIdx[0], threads[1].threadIdx[0]);
  EXPECT_NE(threads[0].threadIdx[1], threads[1].threadIdx[1]);
}

TEST_P(Collisions, AWriteThatIsRepeatedCountsOnceBetweenBarriers) {
  Case given(Overlap, R"(
KERNEL(volatile int *cell, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (int step = 0; step < 100; ++step) *cell = threadIdx.x + step; // here
    __syncthreads();
  }
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("cell", 4).integer(3)), isConfirmed("189 overlapping writes"));
}

TEST_P(Collisions, BarriersDoNotOrderBlocks) {
  Case given(Overlap, R"(
KERNEL(int *cell) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *cell = 1; // here
  __syncthreads();
  if (blockIdx.x == 1 && threadIdx.x == 0) *cell = 2;
})",
             {2, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("cell", 4)), isConfirmed("(line 5) both write cell[0]"));
}

TEST_P(Collisions, FindsPartialOverlapsButNotNeighbouringBytes) {
  const char *source = R"(
KERNEL(char *bytes, int reach) {
  if (threadIdx.x == 0) *(int *)bytes = reach;
  if (threadIdx.x > 0) bytes[reach + threadIdx.x] = threadIdx.x; // here
})";
  Case inside(Overlap, source, {1, 1, 1}, {8, 1, 1});
  EXPECT_THAT(verify(inside.buffer("bytes", 16).integer(2)), isConfirmed("1 overlapping write"));
  Case beside(Overlap, source, {1, 1, 1}, {8, 1, 1});
  EXPECT_THAT(verify(beside.buffer("bytes", 16).integer(3)), isNotReproduced());
}

TEST_P(Collisions, FindsOverlapsInSharedMemory) {
  Case given(Overlap, R"(
KERNEL() {
  __shared__ int halves[32];
  halves[threadIdx.x / 2] = threadIdx.x; // here
})",
             {3, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("96 overlapping writes"));
}

constexpr const char *kHarmless = R"(
KERNEL(int *sum, int *flag, int *turns) {
  atomicAdd(sum, 1); // here
  *flag = 1; // here
  for (int turn = 0; turn < 64; ++turn) {
    if (threadIdx.x == turn) turns[blockIdx.x] = turn; // here
    __syncthreads();
  }
})";

TEST_P(Collisions, AtomicsEqualConstantsAndOrderedWritesAreNoOverlaps) {
  Case given(Overlap, kHarmless, {2, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("sum", 4).buffer("flag", 4).buffer("turns", 8)),
              isNotReproduced());
}

TEST_P(Collisions, AtomicsAndEqualConstantsAreRepeatedWork) {
  Case given(RepeatedWork, kHarmless, {2, 1, 1}, {64, 1, 1});
  given.buffer("sum", 4).buffer("flag", 4).buffer("turns", 8);
  EXPECT_THAT(verify(given.at(0, 0)), isConfirmed("127 overlapping atomic updates"));
  EXPECT_THAT(verify(given.at(1, 0)), isConfirmed("127 overlapping writes"));
}

TEST_P(Collisions, AWriteIsNotHiddenByItsThreadsOwnAtomic) {
  const Case given(Overlap, R"(
KERNEL() {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0; // here
  atomicAdd(&total, 1);
})",
                   {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("overlapping write"));
}

TEST_P(Collisions, EqualValuesThatAreNoConstantOverlap) {
  Case given(Overlap, R"(
KERNEL(float *out, const float *in) {
  *out = in[threadIdx.x]; // here
})",
             {1, 1, 1}, {2, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 4).buffer("in", 8)), isConfirmed("1 overlapping write"));
}

TEST_P(Collisions, ScatterThroughInventedIndicesIsInconclusive) {
  Case given(Overlap, R"(
KERNEL(int *out, const int *order) {
  out[order[threadIdx.x]] = threadIdx.x; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 128).buffer("order", 128)), isInconclusive("invent"));
}

TEST_P(Collisions, WritesUnderALockOfUnknownStateAreInconclusive) {
  Case given(Overlap, R"(
KERNEL(int *sum, int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += 1; // here
  __threadfence();
  atomicExch(lock, 0);
})",
             {4, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("sum", 4).buffer("lock", 4)),
              isInconclusive("a wait that may order them"));
}

constexpr const char *kRotation = R"(
KERNEL(int *out, int barrier, int distance) {
  __shared__ int ring[64];
  ring[threadIdx.x] = threadIdx.x;
  if (barrier == 1) __syncwarp();
  if (barrier == 2) __syncthreads();
  out[threadIdx.x] = ring[threadIdx.x ^ distance]; // here
})";

TEST_P(Collisions, RaceNeedsABarrierThatReachesBothThreads) {
  const auto rotate = [&](int barrier, int distance) {
    Case given(Race, kRotation, {1, 1, 1}, {64, 1, 1});
    return verify(given.buffer("out", 256).integer(barrier).integer(distance));
  };
  EXPECT_THAT(rotate(0, 1), isConfirmed("writes it at line 4, with no barrier between"));
  EXPECT_THAT(rotate(1, 1), isNotReproduced());
  EXPECT_THAT(rotate(1, 32), isConfirmed("reads ring[32]"));
  EXPECT_THAT(rotate(2, 32), isNotReproduced());
}

TEST_P(Collisions, FindsAWriteThatRacesWithEarlierReads) {
  Case given(Race, R"(
KERNEL(int *out) {
  __shared__ int cell;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  out[threadIdx.x] = cell;
  __syncwarp();
  if (threadIdx.x == 63) cell = 2; // here
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 256)), isConfirmed("thread 63 writes cell[0]"));
}

TEST_P(Collisions, FindsThreadsAtDifferentBarriers) {
  Case given(DivergentBarrier, R"(
KERNEL() {
  if (threadIdx.x < 16) __syncthreads(); // here
  else __syncthreads();
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("waits at another at line 4"));
}

TEST_P(Collisions, FindsAThreadThatSkipsABarrierAndGoesOn) {
  Case given(DivergentBarrier, R"(
KERNEL(int *out) {
  if (threadIdx.x < 48) __syncthreads(); // here
  out[threadIdx.x] = 1;
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 256)), isConfirmed("skips it and goes on to line 4"));
}

TEST_P(Collisions, EarlyExitMattersOnlyIfItLeavesAGapThatIsRead) {
  const auto pairUp = [&](int live) {
    Case given(DivergentBarrier, R"(
KERNEL(int *out, int live) {
  __shared__ int window[64];
  if (threadIdx.x >= live) return;
  window[threadIdx.x] = 1;
  __syncthreads(); // here
  out[threadIdx.x] = window[threadIdx.x ^ 1];
})",
               {1, 1, 1}, {64, 1, 1});
    return verify(given.buffer("out", 256).integer(live));
  };
  EXPECT_THAT(pairUp(41), isConfirmed("reads window[41] at line 7, which no thread has written"));
  EXPECT_THAT(pairUp(40), isNotReproduced());
}

TEST_P(Collisions, GapThatOnlyInventedIndicesCouldReachIsInconclusive) {
  Case given(DivergentBarrier, R"(
KERNEL(int *cells) {
  __shared__ int table[64];
  if (threadIdx.x >= 40) return;
  table[threadIdx.x] = 1;
  __syncthreads(); // here
  cells[threadIdx.x] = table[cells[threadIdx.x]];
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 256)), isInconclusive("invent"));
}

TEST_P(Collisions, CountsElementsThatAreNeverWritten) {
  Case given(Unwritten, R"(
KERNEL(float *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = 0; // here
})",
             {3, 1, 1}, {256, 1, 1});
  given.buffer("out", 4000).integer(1000);
  EXPECT_THAT(verify(given.at(0, 3072)),
              isConfirmed("out[768] is never written; 232 of 1000 elements stay unwritten"));
  EXPECT_THAT(verify(given.at(0, 3068)), isNotReproduced("out[767] is written"));
}

TEST_P(Collisions, QuietLaunchShowsAnyFault) {
  const auto reduce = [&](int hasBarrier) {
    Case given(None, R"(
KERNEL(float *sums, const float *in, int hasBarrier) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    if (hasBarrier) __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
})",
               {600, 1, 1}, {256, 1, 1});
    return verify(given.quiet().buffer("sums", 2400).buffer("in", 614400).integer(hasBarrier));
  };
  EXPECT_THAT(reduce(1), isNotReproduced("no fault in 600 blocks of 256 threads"));
  const Verification racy = reduce(0);
  ASSERT_THAT(racy, isConfirmed("at line 7"));
  EXPECT_EQ(racy.observed->fault, Race);
}

INSTANTIATE_FOR_BACKENDS(Collisions);

} // namespace
} // namespace indexlint::runtime
