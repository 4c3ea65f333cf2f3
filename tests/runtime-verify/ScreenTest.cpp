#include "runtime-verify/Builder.h"
#include "runtime-verify/execute/Ptx.h"
#include "tests/runtime-verify/Harness.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"

#include <random>

namespace indexlint::runtime {
namespace {

using Screen = BackendTest;
using enum Replay::Fault;

testing::Matcher<Verification> passes() {
  return testing::AllOf(isNotReproduced(), testing::Field(&Verification::hasPassedScreen, true));
}

/// Each result is checked by an access that is out of bounds if it is wrong.
constexpr const char *kEveryOperation = R"(
struct Triple { int parts[3]; };
KERNEL(int *out, int *counts, Triple *triples, int count) {
  __shared__ int tile[96];
  extern __shared__ int spare[];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x, lane = rank % 32;
  const int at = (blockIdx.y * gridDim.x + blockIdx.x) * 96 + rank;
  const auto expect = [&](bool isRight) { out[isRight ? at : -1] += 1; };
  int local[4];
  for (int round = 0; round < count; ++round) {
    tile[rank] = local[round % 4] = rank + round;
    __syncthreads();
    expect(tile[95 - rank] == 95 - local[round % 4] + 2 * round);
    __syncthreads();
  }
  int sum = 0;
  for (int step = lane; step < 40 + count; step += 32) sum += 1;
  for (int far = 16; far > 0; far /= 2) sum += __shfl_xor_sync(~0u, sum, far);
  expect(sum == 40 + count);
  expect(__ballot_sync(~0u, lane % 2) == 0xaaaaaaaa);
  expect(__match_any_sync(~0u, (long long)(lane / 16) << 40) == 0xffffu << lane / 16 * 16);
  if (lane < 8) expect(__shfl_down_sync(0xff, lane, 1, 8) == (lane < 7 ? lane + 1 : 7));
  expect(__syncthreads_count(rank < 5) == 5 && __syncthreads_and(1) && !__syncthreads_or(0));
  int *either = count % 2 ? spare : tile;
  either[rank] = rank;
  __syncwarp();
  expect(either[rank ^ 1] == (rank ^ 1));
  atomicAdd(&counts[0], 1);
  counts[1] = 7;
  triples[at] = {{at, 1, 2}};
  expect(Triple(triples[at]).parts[0] == at);
})";

Trial everyOperation(Case &given, int count) {
  constexpr uint64_t kThreads = uint64_t{6} * 96;
  given.replay().arguments.clear();
  given.replay().buffers.clear();
  given.replay().dynamicSharedBytes = 96 * sizeof(int);
  given.quiet().buffer("out", kThreads * 4).buffer("counts", 8).buffer("triples", kThreads * 12);
  for (Replay::Buffer &buffer : given.replay().buffers)
    buffer.background = Background::Zeros;
  return given.integer(count).trial;
}

TEST_P(Screen, PassesCorrectCodeWithoutTheMonitor) {
  Case given(None, kEveryOperation, {3, 2, 1}, {48, 2, 1});
  EXPECT_THAT(verifyAll({everyOperation(given, 2), everyOperation(given, 301)}, options()),
              testing::Each(passes()));
}

TEST_P(Screen, PassesThreadsThatEndBeforeDoingAnything) {
  Case given(None, R"(
KERNEL(int *out, int count) {
  __shared__ int tile[64];
  if (threadIdx.x >= count) return;
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[count - 1 - threadIdx.x];
})",
             {1, 1, 1}, {64, 1, 1});
  EXPECT_THAT(verify(given.quiet().buffer("out", 160).integer(40)), passes());
}

TEST_P(Screen, LeavesEachFaultToTheMonitor) {
  const std::pair<const char *, const char *> faults[] = {
      {"out[at + one] = 1;", "out-of-bounds write"},
      {"out[at] = tile[at - one];", "out-of-bounds read"},
      {"int local[2] = {}; out[at] = local[at % 2 + one];", "out-of-bounds read"},
      {"out[at] = *(int *)((char *)out + one);", "no multiple of 4"},
      {"out[at / 2] = at;", "overlapping write"},
      {"out[at] = tile[at];", "nothing has written"},
      {"tile[at] = at; __syncwarp(); out[at] = tile[at ^ 32];", "race"},
      {"for (int i = 0; i <= one; ++i) { tile[at] = i; __syncthreads(); out[at] = tile[at ^ 1]; }",
       "race"},
      {"tile[at] = 1; __syncthreads(); if (at < 2) { __syncwarp(3); tile[2] = at; }",
       "overlapping"},
      {"if (at < 32) __syncthreads(); else { out[at] = 1; __syncthreads(); }", "at another"},
      {"if (at % 2) __syncthreads(); out[at] = 1;", "skips it"},
      {"if (at < 8) out[at] = __shfl_sync(0xff, at, 9);", "does not take part"},
      {"if (at == 0) __syncwarp(); __syncthreads();", "for ever"}};
  for (const auto &[code, message] : faults) {
    Case given(None,
               std::string("\nKERNEL(int *out, int one) { __shared__ int tile[64]; ") +
                   "int at = threadIdx.x; " + code + " }",
               {1, 1, 1}, {64, 1, 1});
    given.quiet().buffer("out", 256).integer(1).replay().buffers[0].background = Background::Zeros;
    EXPECT_THAT(verify(given), isConfirmed(message)) << code;
  }
}

TEST_P(Screen, InventedValuesInCodeThatTheArgumentsRuleOutDoNotMatter) {
  Case given(None, R"(
KERNEL(int *out, const int *picks, int isPicking) { out[isPicking ? *picks : threadIdx.x] = 1; })",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.quiet().buffer("out", 128).buffer("picks", 4).integer(0)), passes());
}

TEST_P(Screen, AgreesWithTheMonitorOnRandomAccesses) {
  Case given(None, R"(
KERNEL(const int *plan, int *cell, int *out) {
  __shared__ int own;
  const int at = blockIdx.x * 64 + threadIdx.x;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  int *target = plan[0] ? &own : cell;
  for (int step = 1; step <= 6; ++step) {
    const int action = plan[step] % 8, actor = plan[step] / 8;
    if (action == 0) __syncthreads();
    if (action == 1) __syncwarp();
    if (actor != at) continue;
    if (action == 2) *target = at;
    if (action == 3) *target = 5;
    if (action == 4 && plan[0]) atomicAdd(&own, 1);
    if (action >= 5) out[at] = *target;
  }
})",
             {2, 1, 1}, {64, 1, 1});
  given.quiet().buffer("plan", 28).buffer("cell", 4).buffer("out", 512);
  given.replay().buffers[1].background = Background::Zeros;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  constexpr std::array<uint64_t, 6> kActors{0, 0, 1, 2, 32, 64};
  std::vector<Trial> trials;
  for (int round = 0; round < 150; ++round) {
    Trial trial = given.trial;
    // Otherwise the GPU would be asked about each launch.
    trial.recorded.emplace();
    for (uint64_t step = 0; step <= 6; ++step)
      trial.replay.buffers[0].contents.push_back(
          {4 * step, 4,
           step == 0 ? round % 2 : kActors[random() % kActors.size()] * 8 + random() % 7,
           std::nullopt});
    trials.push_back(trial);
    // A launch with a predicted fault goes straight to the monitor.
    trials.emplace_back(std::move(trial)).replay.fault = OutOfBounds;
  }
  const std::vector<Verification> results = verifyAll(trials, options());
  size_t passed = 0;
  for (size_t index = 0; index < results.size(); index += 2) {
    const Verification &monitored = results[index + 1];
    ASSERT_NE(monitored.verdict, Verdict::Inconclusive) << monitored.message;
    EXPECT_FALSE(monitored.hasPassedScreen);
    EXPECT_EQ(results[index].hasPassedScreen, monitored.verdict == Verdict::NotReproduced)
        << "round " << index / 2 << ": " << monitored.message;
    passed += results[index].hasPassedScreen ? 1 : 0;
  }
  EXPECT_THAT(passed, testing::AllOf(testing::Gt(30U), testing::Lt(120U)));
}

INSTANTIATE_FOR_BACKENDS(Screen);

/// Runs `use` on the kernel of a case.
void withImage(const Case &given, llvm::function_ref<void(const KernelImage &)> use) {
  llvm::cantFail(
      withDeviceCode(compilationOf(given.trial.replay.unit), [&](KernelCompiler compile) {
        use(KernelImage(llvm::cantFail(compile("kernel"))));
      }));
}

TEST(ScreenCode, IsCompiledOnceForAllSizesAndArguments) {
  Case given(None, kEveryOperation, {3, 2, 1}, {48, 2, 1});
  const Trial first = everyOperation(given, 2);
  Trial second = everyOperation(given, 3);
  second.replay.grid = second.replay.block = {5, 1, 2};
  second.replay.buffers[0].bytes = 12;
  withImage(given, [&](const KernelImage &image) {
    const std::unique_ptr<Device> cpu = openCpu(uint64_t{1} << 30);
    Builder builder(*cpu, "");
    const auto kernelOf = [&](const Trial &trial) {
      return &llvm::cantFail(await(llvm::cantFail(await(builder.forScreen(image, trial))).kernel));
    };
    EXPECT_EQ(kernelOf(first), kernelOf(second));
  });
}

TEST(ScreenCode, LoadsOnlyTheContentsThatSteer) {
  Case given(None, R"(
KERNEL(float *out, const float *in, const int *picks, const int *first, int *kept, const int *flags) {
  kept[0] = first[0];
  if (flags[0]) out[0] = __shfl_sync(1, in[picks[kept[1]]], 0);
})",
             {1, 1, 1}, {1, 1, 1});
  for (const char *name : {"out", "in", "picks", "first", "kept", "flags"})
    given.buffer(name, 8);
  withImage(given, [&](const KernelImage &image) {
    CompiledKernel kernel = llvm::cantFail(image.load());
    std::vector<std::string> steering;
    for (const RegionInfo &region :
         llvm::cantFail(instrument(kernel, given.replay(), Abilities::Ptx, Binding::Inputs))
             .regions)
      if (region.steers)
        steering.push_back(region.name);
    EXPECT_THAT(steering, testing::ElementsAre("picks", "first", "kept", "flags"));
  });
}

TEST(ScreenCode, AssemblesForAGpu) {
  const llvm::ErrorOr<std::string> assembler = llvm::sys::findProgramByName("ptxas");
  if (!assembler)
    GTEST_SKIP() << "there is no ptxas";
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  Case given(None, kEveryOperation, {3, 2, 1}, {48, 2, 1});
  const Trial trial = everyOperation(given, 2);
  withImage(given, [&](const KernelImage &image) {
    CompiledKernel kernel = llvm::cantFail(image.load());
    const KernelMap map =
        llvm::cantFail(instrument(kernel, trial.replay, Abilities::Ptx, Binding::Inputs));
    ASSERT_TRUE(fitScreen(*kernel.code.module, map));
    const Ptx ptx = llvm::cantFail(ptxWithScreen({std::move(kernel.code), "kernel", ""}, 90));
    EXPECT_THAT(ptx.parts[0], testing::HasSubstr(".entry kernel_screened"));
    EXPECT_EQ(llvm::sys::ExecuteAndWait(
                  *assembler, {"ptxas", "-arch=sm_90", "-o", given.files.path("kernel.cubin"),
                               given.files.write("kernel.ptx", ptx.parts[0])}),
              0);
  });
}

} // namespace
} // namespace indexlint::runtime
