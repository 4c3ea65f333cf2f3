#include "tests/runtime-verify/Harness.h"

#include <csignal>
#include <unistd.h>

namespace indexlint::runtime {
namespace {

using Safety = BackendTest;
using enum Replay::Fault;

TEST_P(Safety, EndlessLoopIsStopped) {
  Case given(OutOfBounds, R"(
KERNEL(int *cells) {
  if (threadIdx.x == 0) for (;;) {}
  __syncthreads();
  cells[threadIdx.x] = 1; // here
})",
             {1000, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 4)), isInconclusive("a thread was stopped at line 3"));
}

TEST_P(Safety, FaultBeforeAnEndlessLoopStillCounts) {
  Case given(OutOfBounds, R"(
KERNEL(int *cells) {
  for (size_t at = 0;; ++at) cells[at] = 1; // here
})",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 40)), isConfirmed("at cells[10]"));
}

TEST_P(Safety, DeadlockIsBroken) {
  Case given(None, R"(
KERNEL() {
  if (threadIdx.x == 0) __syncwarp();
  __syncthreads();
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.quiet()), isConfirmed("wait for each other for ever"));
}

TEST_P(Safety, WildPointerIsNeverFollowed) {
  Case given(OutOfBounds, R"(
KERNEL(int *null) {
  *(int *)0x7f0012345670 = *null; // here
})",
             {2, 1, 1}, {32, 1, 1});
  given.replay().arguments = {{"null", 8, {{0, 8, 0, std::nullopt}}}};
  EXPECT_THAT(verifyAll({given.trial, given.trial}, options()),
              testing::Each(isConfirmed("64 out-of-bounds writes at line 3, the first by block 0, "
                                        "thread 0 through the wild pointer 0x7f0012345670")));
}

TEST_P(Safety, MisalignedAccessIsNotMade) {
  Case given(None, "\nKERNEL(char *bytes) { *(float4 *)(bytes + 4092) = {}; }", {1, 1, 1},
             {1, 1, 1});
  EXPECT_THAT(verify(given.quiet().buffer("bytes", 8192)), isConfirmed("misaligned"));
}

TEST_P(Safety, HostFunctionsAreOutOfReach) {
  Case given(None, R"(
extern "C" __device__ int getpid();
KERNEL(int *out) { *out = getpid(); })",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.quiet().buffer("out", 4)), isInconclusive("calls 'getpid'"));
}

TEST_P(Safety, FailedAssertionEndsTheRun) {
  Case given(OutOfBounds, R"(
#include <cassert>
KERNEL(int *out) {
  assert(threadIdx.x < 1);
  out[threadIdx.x] = 1; // here
})",
             {1, 1, 1}, {2, 1, 1});
  EXPECT_THAT(verify(given.buffer("out", 4)),
              isInconclusive("line 4 the kernel fails an assertion"));
}

TEST_P(Safety, EndlessRecursionIsStopped) {
  Case given(None, R"(
__device__ int deeper(int depth) { return 1 + deeper(depth + 1); }
KERNEL(int *out) { *out = deeper(0); })",
             {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.quiet().buffer("out", 4)), isInconclusive("recurses too deeply"));
}

TEST_P(Safety, WitnessThatDoesNotFitTheKernelIsRejected) {
  Case given(None, "\nKERNEL(int count) {}", {1, 1, 1}, {1, 1, 1});
  EXPECT_THAT(verify(given.quiet()), isInconclusive("0 of the kernel's 1 arguments"));
  EXPECT_THAT(verify(given.buffer("wide", 4)), isInconclusive("does not fit the argument 'wide'"));
}

INSTANTIATE_FOR_BACKENDS(Safety);

/// Verifies a trial whose child misbehaves as it looks up the file, and then a sound one.
std::vector<Verification> verifyAfter(void (*misbehave)(), const VerifyOptions &options) {
  const Case sound(RefusedLaunch, "\nKERNEL() {}", {0, 1, 1}, {1, 1, 1});
  Trial doomed = sound.trial;
  doomed.replay.unit = "";
  const auto lookup = [=](llvm::StringRef unit) {
    if (unit.empty())
      misbehave();
    return compilationOf(unit);
  };
  return llvm::cantFail(
      llvm::cantFail(Verifier::start(options, lookup))->verify({doomed, sound.trial}, {}));
}

TEST(Child, CrashIsNotBlamedOnAnEarlierTrial) {
  const Case sound(RefusedLaunch, "\nKERNEL() {}", {0, 1, 1}, {1, 1, 1});
  Trial doomed = sound.trial;
  doomed.replay.helperUnits = {""};
  const auto lookup = [](llvm::StringRef unit) {
    if (unit.empty())
      raise(SIGSEGV);
    return compilationOf(unit);
  };
  EXPECT_THAT(llvm::cantFail(llvm::cantFail(Verifier::start({.backend = Backend::Cpu}, lookup))
                                 ->verify({sound.trial, doomed, sound.trial}, {})),
              testing::ElementsAre(isConfirmed("grid.x is 0"), isInconclusive("crashed"),
                                   isConfirmed("grid.x is 0")));
}

TEST(Child, CrashCostsOneTrial) {
  EXPECT_THAT(verifyAfter([] { raise(SIGSEGV); }, {.backend = Backend::Cpu}),
              testing::ElementsAre(isInconclusive("crashed"), isConfirmed("grid.x is 0")));
}

TEST(Child, IsEndedAtTheTimeLimit) {
  EXPECT_THAT(
      verifyAfter([] { pause(); }, {.backend = Backend::Cpu, .timeLimit = std::chrono::seconds(1)})
          .front(),
      isInconclusive("time limit"));
}

TEST(Child, IsEndedAtTheMemoryLimit) {
  const auto hoard = [] {
    static const std::vector<char> bytes(size_t{400} << 20, 1);
    pause();
  };
  EXPECT_THAT(
      verifyAfter(hoard, {.backend = Backend::Cpu, .memoryLimitBytes = uint64_t{300} << 20}),
      testing::ElementsAre(isInconclusive("more than 300 MiB"), isConfirmed("grid.x is 0")));
}

} // namespace
} // namespace indexlint::runtime
