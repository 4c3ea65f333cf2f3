#include "tests/runtime-verify/Harness.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::runtime {
namespace {

using enum Replay::Fault;

class Launches : public BackendTest {
protected:
  Verification launch(Triple grid, Triple block, const std::string &attributes = "") const {
    return verify(Case(RefusedLaunch,
                       "\nextern \"C\" __global__ void " + attributes + " kernel() {}", grid,
                       block));
  }
};

TEST_P(Launches, SaysWhoRefuses) {
  EXPECT_THAT(launch({1, 1, 1}, {32, 32, 2}),
              testing::AllOf(isConfirmed("block of 2048 threads"),
                             isConfirmed(GetParam() == Backend::Gpu ? "CUDA_ERROR_INVALID_VALUE"
                                                                    : "judged by a table")));
}

TEST_P(Launches, RefusesExtentsBeyondTheLimits) {
  EXPECT_THAT(launch({1, 1, 1}, {1, 1, 65}), isConfirmed("block.z of 65"));
  EXPECT_THAT(launch({1, 65536, 1}, {1, 1, 1}), isConfirmed("grid.y of 65536"));
  EXPECT_THAT(launch({0, 1, 1}, {1, 1, 1}), isConfirmed("grid.x is 0"));
}

TEST_P(Launches, AcceptsTheLargestLegalLaunch) {
  EXPECT_THAT(launch({2147483647, 65535, 65535}, {16, 1, 64}), isNotReproduced());
}

TEST_P(Launches, HonoursLaunchBounds) {
  EXPECT_THAT(launch({1, 1, 1}, {256, 1, 1}, "__launch_bounds__(128)"),
              isConfirmed("__launch_bounds__ of 128"));
  EXPECT_THAT(launch({1, 1, 1}, {16, 8, 1}, "__launch_bounds__(128)"), isNotReproduced());
}

TEST_P(Launches, RefusesABlockThatLacksRegisters) {
  if (GetParam() == Backend::Cpu)
    GTEST_SKIP() << "only a GPU has registers to run out of";
  // Volatile accesses keep their order, so all the values are held at once.
  constexpr int kHeld = 100;
  std::string loads;
  std::string stores;
  for (int at = 0; at < kHeld; ++at) {
    loads += llvm::formatv("const int held{0} = cells[{0}];", at);
    stores += llvm::formatv("cells[{0}] = held{0};", at);
  }
  Case given(RefusedLaunch, "\nKERNEL(volatile int *cells) {" + loads + stores + "}", {1, 1, 1},
             {1024, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", sizeof(int) * kHeld).quiet()), isConfirmed("registers"));
}

TEST_P(Launches, CountsStaticSharedMemoryAndOptingIn) {
  Case given(RefusedLaunch, R"(
KERNEL() {
  __shared__ char fixed[16384];
  fixed[threadIdx.x] = 0;
})",
             {1, 1, 1}, {32, 1, 1});
  given.replay().dynamicSharedBytes = 40000;
  EXPECT_THAT(verify(given), isConfirmed("56384 bytes of shared memory"));
  given.replay().optedInSharedBytes = 40000;
  EXPECT_THAT(verify(given), isNotReproduced());
}

TEST_P(Launches, RefusalHidesAnyOtherFault) {
  EXPECT_THAT(verify(Case(OutOfBounds, "\nKERNEL() {}", {1, 1, 1}, {2048, 1, 1})),
              isInconclusive("the kernel never runs"));
}

TEST_P(Launches, LegalSwapHasNothingToObserve) {
  EXPECT_THAT(verify(Case(None, "\nKERNEL() {}", {256, 1, 1}, {32, 1, 1})),
              isInconclusive("nothing to observe"));
}

TEST_P(Launches, BatchKeepsItsOrderAcrossFiles) {
  const Case first(RefusedLaunch, "\nKERNEL() {}", {1, 1, 1}, {1025, 1, 1});
  const Case second(RefusedLaunch, "\nKERNEL() {}", {1, 1, 1}, {1024, 1, 1});
  Trial missing = first.trial;
  missing.replay.kernelLinkName = "missing";
  EXPECT_THAT(verifyAll({first.trial, second.trial, missing, first.trial}, options()),
              testing::ElementsAre(isConfirmed("1025"), isNotReproduced(),
                                   isInconclusive("does not define"), isConfirmed("1025")));
}

INSTANTIATE_FOR_BACKENDS(Launches);

TEST(Clusters, MustDivideTheGrid) {
  Case given(RefusedLaunch, "\nKERNEL() {}", {10, 1, 1}, {32, 1, 1});
  given.replay().cluster = {4, 1, 1};
  EXPECT_THAT(verifyAll(given.trial, {.backend = Backend::Cpu}).front(),
              isConfirmed("not a multiple of the cluster's 4"));
}

TEST(BackendChoice, TakesTheGpuIfThereIsOne) {
  const Case given(RefusedLaunch, "\nKERNEL() {}", {1, 1, 1}, {1025, 1, 1});
  const Verification result = verifyAll(given.trial, {}).front();
  EXPECT_EQ(result.backend, hasGpu() ? Backend::Gpu : Backend::Cpu);
  EXPECT_THAT(result.device, testing::HasSubstr(hasGpu() ? "NVIDIA" : "CPU"));
}

TEST(BackendChoice, DemandingAMissingGpuIsAnError) {
  if (hasGpu())
    GTEST_SKIP() << "there is a GPU";
  auto verifier = Verifier::start({.backend = Backend::Gpu}, nullptr);
  EXPECT_THAT(
      llvm::toString(verifier ? (*verifier)->verify({}, {}).takeError() : verifier.takeError()),
      testing::StartsWith("cannot verify on a GPU: "));
}

} // namespace
} // namespace indexlint::runtime
