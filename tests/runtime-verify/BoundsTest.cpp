#include "tests/runtime-verify/Harness.h"

namespace indexlint::runtime {
namespace {

using Bounds = BackendTest;
using enum Replay::Fault;

constexpr const char *kUnguarded = R"(
KERNEL(float *out, const float *in, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = in[at] * 0.5f; // here
})";

TEST_P(Bounds, CountsOverrunsAndNamesTheFirst) {
  Case given(OutOfBounds, kUnguarded, {4, 1, 1}, {256, 1, 1});
  const Verification result = verify(given.buffer("out", 4000).buffer("in", 4000).integer(1000));
  ASSERT_THAT(result, isConfirmed("24 out-of-bounds writes at line 4, the first by block 3, thread "
                                  "232 at out[1000] of 1000 elements"));
  EXPECT_EQ(result.observed->count, 24U);
  EXPECT_EQ(result.observed->place.file, given.replay().unit);
  EXPECT_EQ(result.observed->place.line, 4U);
  ASSERT_EQ(result.observed->threads.size(), 1U);
  EXPECT_EQ(result.observed->threads[0].blockIdx, (Triple{3, 0, 0}));
  EXPECT_EQ(result.observed->threads[0].threadIdx, (Triple{232, 0, 0}));
}

TEST_P(Bounds, FixedKernelDoesNotReproduceItsBugsWitness) {
  Case given(OutOfBounds, R"(
KERNEL(float *out, const float *in, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  out[at] = in[at] * 0.5f; // here
})",
             {4, 1, 1}, {256, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 4000).buffer("in", 4000).integer(1000)),
              isNotReproduced());
}

TEST_P(Bounds, WrapInBoundsIsSeenInTheWitnessThread) {
  const auto verifyWith = [&](const std::string &statement) {
    Case given(None, "\nKERNEL(float *out) {\n" + statement + " // here\n}", {1 << 23, 1, 1},
               {1024, 1, 1});
    given.buffer("out", uint64_t{4} << 33).at(0, int64_t{4} * 5);
    given.replay().intendedOffset = 4 * ((int64_t{1} << 32) + 5);
    given.trial.threads = {{{1 << 22, 0, 0}, {5, 0, 0}}};
    return verify(given);
  };
  EXPECT_THAT(verifyWith("out[blockIdx.x * 1024 + threadIdx.x] = 1;"),
              isConfirmed("block 4194304, thread 5 writes out[5] and never out[4294967301]"));
  EXPECT_THAT(
      verifyWith("for (int k = 0; k < 2; ++k) out[k * 1024LL * blockIdx.x + threadIdx.x] = 1;"),
      isNotReproduced("writes out[4294967301] as it should"));
  EXPECT_THAT(verifyWith("out[threadIdx.x + 1] = 1;"), isInconclusive("neither"));
}

TEST_P(Bounds, FaultMustBeInTheFindingsBuffer) {
  Case given(OutOfBounds, kUnguarded, {4, 1, 1}, {256, 1, 1});
  given.buffer("out", 4096).buffer("in", 4000).integer(1000).at(0, 4000);
  EXPECT_THAT(verify(given), isNotReproduced("instead, 24 out-of-bounds reads"));
}

TEST_P(Bounds, FaultMustBeAtTheFindingsLine) {
  Case given(OutOfBounds, R"(
KERNEL(int *cells) {
  cells[threadIdx.x] = 1; // here
  cells[threadIdx.x + 1] = 2;
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 128)), isNotReproduced("write at line 4"));
}

TEST_P(Bounds, LoadAboveItsGuardStaysThere) {
  Case given(OutOfBounds, R"(
KERNEL(float *out, const float *in, int count) {
  float value = in[threadIdx.x]; // here
  if (threadIdx.x < count) out[threadIdx.x] = value;
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 120).buffer("in", 120).integer(30)),
              isConfirmed("2 out-of-bounds reads"));
}

TEST_P(Bounds, OverrunNeverLandsInANeighbour) {
  Case given(OutOfBounds, R"(
KERNEL(int *first, int *second) {
  second[threadIdx.x] = 0;
  for (int at = 256; at < 1 << 28; at *= 2) first[at + threadIdx.x] = 1; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("first", 1024).buffer("second", 1 << 30)),
              isConfirmed("640 out-of-bounds writes"));
}

TEST_P(Bounds, NamesCoordinatesAndNegativeIndices) {
  Case given(OutOfBounds, R"(
KERNEL(int *cells) {
  if (blockIdx.y == 1 && threadIdx.z == 2) cells[(int)threadIdx.x - 1] = 1; // here
})",
             {2, 2, 1}, {4, 2, 3});
  EXPECT_THAT(verify(given.buffer("cells", 16)),
              isConfirmed("block (0, 1), thread (0, 0, 2) at cells[-1]"));
}

TEST_P(Bounds, OverrunOfAnInferredExtentIsNoEvidence) {
  Case given(OutOfBounds, kUnguarded, {4, 1, 1}, {256, 1, 1});
  given.buffer("out", 4000, Replay::Sizing::Inferred).buffer("in", 4096).integer(1000);
  EXPECT_THAT(verify(given), isInconclusive("assuming the inferred extent of 1000 elements"));
}

TEST_P(Bounds, OverrunOfAGuessedSizeIsNoEvidence) {
  Case given(OutOfBounds, kUnguarded, {4, 1, 1}, {256, 1, 1});
  given.buffer("out", 4000, Replay::Sizing::Unknown).buffer("in", 4096).integer(1000);
  EXPECT_THAT(verify(given), isInconclusive("only a guess"));
}

TEST_P(Bounds, ChecksStaticSharedMemory) {
  Case given(OutOfBounds, R"(
KERNEL() {
  __shared__ int tile[31], next[32];
  next[threadIdx.x] = 0;
  tile[threadIdx.x] = 1; // here
})",
             {3, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given), isConfirmed("3 out-of-bounds writes at line 5, the first by block 0, "
                                         "thread 31 at tile[31] of 31 elements"));
}

TEST_P(Bounds, ChecksDynamicSharedMemory) {
  Case given(OutOfBounds, R"(
KERNEL() {
  extern __shared__ float line[];
  line[threadIdx.x] = 1; // here
})",
             {1, 1, 1}, {64, 1, 1});
  given.replay().dynamicSharedBytes = 64;
  EXPECT_THAT(verify(given), isConfirmed("line[16] of 16 elements"));
}

TEST_P(Bounds, ChecksConstantMemory) {
  Case given(OutOfBounds, R"(
__constant__ int taps[9];
KERNEL(int *out) {
  *out = taps[9]; // here
})",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 4)), isConfirmed("taps[9] of 9 elements"));
}

TEST_P(Bounds, ChecksLocalArraysEvenAtAConstantIndex) {
  Case given(OutOfBounds, R"(
KERNEL(int *out) {
  int sums[4] = {1, 2, 3, 4};
  int last = 4;
  *out = sums[last]; // here
})",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 4)), isConfirmed("sums[4] of 4 elements"));
}

TEST_P(Bounds, CopyOfAStructIsOneAccess) {
  Case given(OutOfBounds, R"(
KERNEL(float3 *points) {
  points[threadIdx.x] = make_float3(1, 2, threadIdx.x); // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("points", 360)),
              isConfirmed("2 out-of-bounds writes at line 3, the first by block 0, thread 30"));
}

TEST_P(Bounds, ChecksAtomicsAndMemoryFunctions) {
  Case given(OutOfBounds, R"(
KERNEL(int *bins, char *bytes, int count) {
  atomicAdd(&bins[threadIdx.x], 1); // here
  memset(bytes, 7, count); // here
})",
             {1, 1, 1}, {8, 1, 1});
  given.buffer("bins", 28).buffer("bytes", 99).integer(100);
  EXPECT_THAT(verify(given.at(0, 28)), isConfirmed("1 out-of-bounds atomic update at line 3"));
  EXPECT_THAT(verify(given.at(1, 99)), isConfirmed("8 out-of-bounds writes at line 4"));
}

TEST_P(Bounds, IndexFromInventedContentsIsInconclusive) {
  Case given(OutOfBounds, R"(
KERNEL(int *out, const int *order) {
  __shared__ int staged[32];
  staged[threadIdx.x] = order[threadIdx.x];
  out[staged[threadIdx.x] - 1] = 1; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 128).buffer("order", 128)), isInconclusive("invent"));
}

TEST_P(Bounds, GuardOnAnUnknownArgumentIsInconclusive) {
  Case given(OutOfBounds, R"(
KERNEL(int *out, int skipsLast) {
  if (!skipsLast || threadIdx.x < 31) out[threadIdx.x] = 1; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 124).unknown(4)), isInconclusive("invent"));
}

TEST_P(Bounds, InventedValuesThatDecideNothingDoNotMatter) {
  Case given(OutOfBounds, R"(
KERNEL(float *out, const float *in, float gain) {
  float value = in[0] * gain;
  if (value < 0) value = -value;
  out[threadIdx.x] = value; // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 124).buffer("in", 4).unknown(4)), isConfirmed("out[31]"));
}

TEST_P(Bounds, UsesContentsThatTheWitnessGives) {
  Case given(OutOfBounds, R"(
struct Table { int *cells; int count; };
KERNEL(const Table *table) {
  table->cells[table->count] = 1; // here
})",
             {1, 1, 1}, {1, 1, 1});
  given.buffer("table", 16).buffer("cells", 20).replay().arguments.pop_back();
  given.replay().buffers[0].contents = {{0, 8, 0, 1}, {8, 4, 5, std::nullopt}};
  EXPECT_THAT(verify(given), isConfirmed("cells[5] of 5 elements"));
}

TEST_P(Bounds, HugeLaunchRunsTheWitnessBlockFirst) {
  Case given(OutOfBounds, R"(
KERNEL(char *bytes) {
  bytes[(size_t)blockIdx.x * 4096 + threadIdx.x] = 1; // here
})",
             {2'000'000'000, 1, 1}, {32, 1, 1});
  given.buffer("bytes", uint64_t{4096} * 1'500'000'000).trial.threads = {{{1'500'000'000, 0, 0}}};
  VerifyOptions limited = options();
  limited.memoryLimitBytes = uint64_t{1} << 30;
  EXPECT_THAT(verifyAll(given.trial, limited).front(),
              testing::AllOf(isConfirmed("at least 32 out-of-bounds writes"),
                             isConfirmed("of 2000000000 blocks fit")));
}

INSTANTIATE_FOR_BACKENDS(Bounds);

} // namespace
} // namespace indexlint::runtime
