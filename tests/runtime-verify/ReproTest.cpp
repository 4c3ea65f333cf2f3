#include "runtime-verify/Repro.h"
#include "tests/runtime-verify/Harness.h"

#include "llvm/Support/Program.h"

namespace indexlint::runtime {
namespace {

using testing::HasSubstr;
using testing::Not;

class Repro : public testing::Test {
protected:
  void SetUp() override {
    given.files.write("helper.cuh", R"(#pragma once
#define NEXT(at) following(at)
namespace helpers {
__device__ inline int following(int at) { return at + STEP; }
void hostOnlyHelper();
})");
    given.buffer("cells", 128).replay().kernelLinkName = "_Z5shiftIfEv4SpanIT_E";
    given.replay().arguments = {{"span", 16, {{0, 8, 0, 0}, {8, 4, 32, std::nullopt}}}};
    Finding finding;
    finding.replay = given.replay();
    frontend::Compilation compilation = compilationOf(given.replay().unit);
    compilation.flags.emplace_back("-DSTEP=1");
    text = llvm::cantFail(writeRepro(finding, compilation));
  }

  Case given{Replay::Fault::OutOfBounds,
             R"(
#include "helper.cuh"
#include "helper.cuh"
using namespace helpers;
template <typename T> struct Span { T *data; int size; };
void turn() { hostOnlyHelper(); }
__global__ void otherKernel() {}
template <typename T> __global__ void shift(Span<T> span) {
#pragma unroll
  for (int turn = 0; turn < 2; ++turn) span.data[NEXT(threadIdx.x)] = span.size;
}
int main() { shift<<<1, 32>>>(Span<float>{}); })",
             {1, 1, 1},
             {32, 1, 1}};
  std::string text;
};

TEST_F(Repro, HoldsWhatTheKernelNeedsAndNothingElse) {
  EXPECT_THAT(text, testing::AllOf(HasSubstr("int following(int at)"), HasSubstr("#pragma unroll"),
                                   HasSubstr("#define STEP 1"), HasSubstr("shift<float>"),
                                   HasSubstr("dim3(1, 1, 1), dim3(32, 1, 1)")));
  EXPECT_THAT(text, testing::AllOf(Not(HasSubstr("helper.cuh")), Not(HasSubstr("otherKernel")),
                                   Not(HasSubstr("hostOnlyHelper")), Not(HasSubstr("<<<"))));
}

TEST_F(Repro, StandsAloneAndStillFaults) {
  const Scratch elsewhere;
  Trial trial = given.trial;
  trial.replay.unit = elsewhere.write("repro.cu", text);
  EXPECT_THAT(verifyAll(trial, {.backend = Backend::Cpu}).front(), isConfirmed("cells[32]"));
}

TEST_F(Repro, BuildsWithNvcc) {
  auto nvcc = llvm::sys::findProgramByName("nvcc");
  if (!nvcc)
    nvcc = llvm::sys::findProgramByName("nvcc", {"/usr/local/cuda/bin"});
  if (!nvcc)
    GTEST_SKIP() << "there is no nvcc";
  const Scratch elsewhere;
  EXPECT_EQ(llvm::sys::ExecuteAndWait(*nvcc, {*nvcc, "-c", elsewhere.write("repro.cu", text), "-o",
                                              elsewhere.path("repro.o")}),
            0);
}

} // namespace
} // namespace indexlint::runtime
