#include "checks/rules/RuleTable.h"
#include "tests/analysis/Harness.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

constexpr const char *kUnguarded = R"(
template <typename T> __global__ void sum(T *out, const T *a, const T *b, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  T left = a[at];
  out[at] = left + b[at];
}
template <typename T> void run() {
  const int count = 1000;
  T *out, *a, *b;
  cudaMalloc(&out, count * sizeof(T));
  cudaMalloc(&a, count * sizeof(T));
  cudaMalloc(&b, count * sizeof(T));
  sum<<<(count + 255) / 256, 256>>>(out, a, b, count);
}
int main() { run<float>(); run<double>(); }
)";

TEST(Report, OneCauseIsOneFindingWithItsWitness) {
  const engine::UnitReport report = analyseSources({{"sum.cu", kUnguarded}});
  ASSERT_EQ(report.findings.size(), 1U);
  const Finding &finding = report.findings.front();
  EXPECT_EQ(finding.rule, "missing-guard");
  EXPECT_EQ(finding.severity, Severity::Error);
  EXPECT_EQ(finding.message, "24 threads write past the end of 'out'");
  EXPECT_THAT(
      finding.related,
      Contains(Field(&Remark::message, "with count = 1000, block 3, thread 232 writes out[1000]")));
  EXPECT_THAT(finding.related, Contains(Field(&Remark::message, "also reads past the end of 'a'")));
  EXPECT_EQ(finding.help.value_or(Remark{}).message, "add 'if (at >= count) return;'");
  EXPECT_EQ(finding.witness.grid, (Triple{4, 1, 1}));
  ASSERT_EQ(report.launches.size(), 1U);
  EXPECT_EQ(report.launches.front().refuted, 3U);
}

TEST(Report, AReplayHoldsTheArgumentsAndBuffers) {
  const Replay replay = analyseSources({{"sum.cu", kUnguarded}}).findings.at(0).replay;
  EXPECT_EQ(replay.kernelLinkName, "_Z3sumIfEvPT_PKS0_S3_i");
  ASSERT_EQ(replay.arguments.size(), 4U);
  EXPECT_EQ(replay.arguments[3].contents.at(0).bits, 1000U);
  EXPECT_EQ(replay.buffers.at(replay.arguments[0].contents.at(0).buffer.value_or(9)).bytes, 4000U);
}

TEST(Report, AnUnknownBufferIsNeverProved) {
  const engine::UnitReport report = analyseSources({{"clear.cu", R"(
__global__ void clear(float *values, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = 0;
}
void clearAll(float *values, int count) { clear<<<(count + 63) / 64, 64>>>(values, count); }
)"}});
  EXPECT_TRUE(report.findings.empty());
  EXPECT_EQ(report.launches.at(0).proved, 0U);
  EXPECT_THAT(report.launches.at(0).undecided, testing::ElementsAre("no allocation in sight"));
}

TEST(Report, JoinsKernelLauncherHelperAndCaller) {
  const engine::UnitReport report = analyseSources({{"launch.cu", R"(
__global__ void clear(float *values);
extern "C" int blocksFor(int count);
void clearAll(float *values, int count) { clear<<<blocksFor(count), 64>>>(values); }
)"},
                                                    {"kernel.cu", R"(
__global__ void clear(float *values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
)"},
                                                    {"grid.c", R"(
int blocksFor(int count) { return (count - 1) / 64 + 1; }
)"},
                                                    {"main.cu", R"(
void clearAll(float *values, int count);
int main() { float *values; cudaMalloc(&values, 400); clearAll(values, 100); }
)"}});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings.front().message, "28 threads write past the end of 'values'");
  EXPECT_EQ(report.findings.front().severity, Severity::Error);
  EXPECT_THAT(report.findings.front().place.file, testing::EndsWith("kernel.cu"));
}

TEST(Report, SaysWhichLaunchesItCouldNotFollow) {
  const engine::UnitReport report = analyseSources({{"launch.cu", R"(
__global__ void elsewhere(float *values);
void run(float *values) { elsewhere<<<1, 64>>>(values); }
)"}});
  EXPECT_TRUE(report.launches.empty());
  EXPECT_THAT(report.skippedLaunches,
              testing::ElementsAre(Field(&Remark::message, HasSubstr("not in the files given"))));
}

TEST(Report, BrokenCodeCausesNoFinding) {
  const engine::UnitReport report = analyseSources({{"broken.cu", R"(
__global__ void hiddenGuard(float *values, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  RETURN_IF_BEYOND(at, count);
  values[at] = 0;
}
__global__ void clear(float *values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void guarded(float *values, int count) { hiddenGuard<<<(count + 63) / 64, 64>>>(values, count); }
void checked(float *values, const int count) {
  REQUIRE(count % 64 == 0);
  clear<<<(count + 63) / 64, 64>>>(values);
}
void unrelated(float *values) {
  missing::Window window;
  clear<<<1, 2048>>>(values);
}
)"}});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings.front().rule, "block-too-large");
  EXPECT_THAT(report.skippedLaunches, testing::IsEmpty());
}

TEST(Report, AMacroThatStampsOutLaunchersGivesOneFinding) {
  const engine::UnitReport report = analyseSources({{"stamped.cu", R"(
#define MAP(name, formula)                                        \
  __global__ void name##Kernel(float *v, int n) {                 \
    int at = blockIdx.x * blockDim.x + threadIdx.x;               \
    if (at < n)                                                   \
      v[at] = formula;                                            \
  }                                                               \
  void name(float *v, int n) { name##Kernel<<<n / 256, 256>>>(v, n); }
MAP(twice, 2 * v[at])
MAP(square, v[at] * v[at])
MAP(negate, -v[at])
)"}});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings.front().rule, "uncovered-elements");
}

TEST(Report, InstantiationsThatBeginARaceAtOtherStepsGiveOneFinding) {
  const engine::UnitReport report = analyseSources({{"steps.cu", R"(
template <int Threads> __global__ void sum(float *out) {
  __shared__ float part[64];
  part[threadIdx.x] = part[threadIdx.x + Threads] = 1;
  __syncthreads();
  if (Threads >= 32) part[threadIdx.x] += part[threadIdx.x + 16];
  if (Threads >= 16) part[threadIdx.x] += part[threadIdx.x + 8];
  part[threadIdx.x] += part[threadIdx.x + 4];
  out[threadIdx.x] = part[threadIdx.x];
}
void run(float *out) {
  sum<32><<<1, 32>>>(out);
  sum<16><<<1, 16>>>(out);
}
)"}});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings.front().rule, "shared-race");
}

TEST(Report, AnEmptyTensorIsANoteUnlessTheCodeExpectsOne) {
  const auto severityWith = [](const std::string &check) {
    const engine::UnitReport report = analyseSources({{"empty.cu", R"(
#include <torch/extension.h>
__global__ void clear(float *v) { v[blockIdx.x] = 0; }
void run(torch::Tensor out, torch::Tensor other) {
  )" + check + R"(
  clear<<<out.numel(), 1>>>(out.data_ptr<float>());
}
)"}},
                                                     {.isPedantic = true, .isHardened = true});
    const auto found = llvm::find_if(report.findings, [](const Finding &finding) {
      return finding.rule == "unchecked-precondition";
    });
    return found != report.findings.end() ? std::optional(found->severity) : std::nullopt;
  };
  EXPECT_EQ(severityWith(""), Severity::Note);
  EXPECT_EQ(severityWith("if (other.numel() == 0) return;"), Severity::Warning);
}

TEST(Report, EveryRuleHasItsPage) {
  for (const RuleInfo &rule : rules::allRules()) {
    EXPECT_TRUE(rule.page.starts_with("# " + rule.name.str() + "\n")) << rule.name.str();
    EXPECT_TRUE(rule.page.contains("Fix: ")) << rule.name.str();
  }
}

} // namespace
} // namespace indexlint
