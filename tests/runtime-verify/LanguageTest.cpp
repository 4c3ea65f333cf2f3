// A kernel shows what it has computed by using it as an index into a buffer of no elements.

#include "tests/runtime-verify/Harness.h"

namespace indexlint::runtime {
namespace {

using enum Replay::Fault;

class Language : public BackendTest {
protected:
  /// Has every thread of a block evaluate an expression, and thread 5 show its value.
  Verification evaluate(const std::string &expression, const std::string &definitions = "",
                        int64_t threads = 32, llvm::StringRef cudaPath = "none") const {
    Case given(OutOfBounds,
               "\n" + definitions +
                   "\nKERNEL(int *shown) {\n  int t = threadIdx.x;\n  int value = " + expression +
                   ";\n  if (t == 5) shown[value] = 0; // here\n}",
               {1, 1, 1}, {threads, 1, 1});
    return verifyAll(given.buffer("shown", 0).trial, options(), cudaPath).front();
  }

  static testing::Matcher<Verification> shows(int value) {
    return isConfirmed("shown[" + std::to_string(value) + "]");
  }
};

TEST_P(Language, Shuffles) {
  EXPECT_THAT(evaluate("__shfl_down_sync(~0u, t, 2) + 100 * __shfl_up_sync(~0u, t, 3) +"
                       "10000 * __shfl_xor_sync(~0u, t, 16) + 1000000 * __shfl_sync(~0u, t, 9)"),
              shows(9'21'02'07));
  EXPECT_THAT(evaluate("__shfl_down_sync(~0u, t, 3, 8) + 100 * __shfl_up_sync(~0u, t, 2, 4) +"
                       "10000 * (int)__shfl_sync(~0u, 2.0 * t, 2, 4)"),
              shows(12'05'05));
}

TEST_P(Language, VotesLeaveOutLanesThatDoNotExist) {
  EXPECT_THAT(evaluate("__ballot_sync(~0u, t % 2) + 1000 * __all_sync(~0u, t < 8) +"
                       "10000 * __any_sync(~0u, t > 7)",
                       "", 8),
              shows(1000 + 0b10101010));
}

TEST_P(Language, LanesMeetByMask) {
  EXPECT_THAT(evaluate("__shfl_xor_sync(~0u, t < 16 ? __shfl_sync(0xffff, t, 3) : "
                       "__shfl_sync(0xffff0000, t, 20), 16)"),
              shows(20));
}

TEST_P(Language, VotingBarriers) {
  EXPECT_THAT(evaluate("__syncthreads_count(t % 4 == 0) + 1000 * !!__syncthreads_and(t < 100) +"
                       "10000 * !!__syncthreads_or(t == 99)",
                       "", 100),
              shows(11025));
}

TEST_P(Language, AtomicsInSharedMemory) {
  EXPECT_THAT(evaluate("total(t)", R"(
__device__ int total(int t) {
  __shared__ int sum, most;
  if (t == 0) sum = most = 0;
  __syncthreads();
  atomicAdd(&sum, t);
  atomicMax(&most, t);
  __syncthreads();
  return sum + most;
})",
                       1024),
              shows(1023 * 512 + 1023));
}

TEST_P(Language, IntegerMaths) {
  EXPECT_THAT(evaluate("min(t, 3) + max(t, 30) + abs(-100 * t) + 1000 * __popc(t) + "
                       "10000 * __ffs(8 * t) + __mul24(t, 100000) + 1000000 * __clz(t)"),
              shows(29'542'533));
}

TEST_P(Language, ExactFloatMaths) {
  EXPECT_THAT(evaluate("(int)(ceilf(t / 2.0f) + floorf(sqrtf(2000.0f * t)) + fminf(t, 1000))"),
              shows(108));
}

TEST_P(Language, LibraryMaths) {
  if (!hasToolkit())
    GTEST_SKIP() << "there is no toolkit, and so no libdevice";
  EXPECT_THAT(evaluate("(int)(10 * expf(t) + 100 * sin(0.1 * t))", "", 32, ""), shows(1532));
}

TEST_P(Language, ToolkitsHalvesAndGroups) {
  if (!hasToolkit())
    GTEST_SKIP() << "there is no toolkit";
  Case given(OutOfBounds, R"(
#include <cooperative_groups.h>
#include <cuda_fp16.h>
KERNEL(__half *out, const __half *in) {
  auto block = cooperative_groups::this_thread_block();
  auto tile = cooperative_groups::tiled_partition<16>(block);
  int at = tile.shfl(block.thread_rank(), 15);
  block.sync();
  out[block.thread_rank()] = __hadd(__ldg(in + at), in[0]); // here
})",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verifyAll(given.buffer("out", 64).buffer("in", 62).trial, options(), "").front(),
              isConfirmed("16 out-of-bounds reads"));
}

TEST_P(Language, DivisionByZeroAndLongShiftsDoNotTrap) {
  EXPECT_THAT(evaluate("7 + 0 * (t / (t - t)) + (1 << (t + 40))"), shows(7));
}

TEST_P(Language, ConstantTablesAndLocalArrays) {
  EXPECT_THAT(evaluate("pick(t)", R"(
__device__ int pick(int t) {
  const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
  int squares[40] = {};
  for (int at = 0; at < 8; ++at) squares[at] = primes[at] * primes[at];
  return squares[t];
})"),
              shows(169));
}

TEST_P(Language, RecursionAndVirtualCalls) {
  EXPECT_THAT(evaluate("area(Square(), factorial(t % 6))", R"(
__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
struct Shape { __device__ virtual int area(int side) const { return 0; } };
struct Square : Shape { __device__ int area(int side) const override { return side * side; } };
__device__ int area(const Shape &shape, int side) { return shape.area(side); })"),
              shows(14400));
}

TEST_P(Language, KnownInlinePtx) {
  EXPECT_THAT(evaluate("lane()", R"(
__device__ int lane() {
  __shared__ int cells[32];
  int id, copy;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));
  asm volatile("st.b32 [%0], %1;" :: "l"(cells + id), "r"(id + 1) : "memory");
  asm volatile("ld.b32 %0, [%1];" : "=r"(copy) : "l"(cells + id) : "memory");
  return copy;
})"),
              shows(6));
}

TEST_P(Language, UnknownInlinePtxIsInconclusive) {
  EXPECT_THAT(evaluate("wait()", R"(
__device__ int wait() { asm volatile("wgmma.fence.sync.aligned;"); return 1; })"),
              isInconclusive("at line 3 the kernel uses the inline PTX 'wgmma'"));
}

TEST_P(Language, TemplateWithAStructOfPointersAndAHelperInAHeader) {
  Case given(OutOfBounds, R"(
#include "helper.cuh"
template <typename T> struct Span { bool isUsed; T *data; int size; };
template <typename T, int Step> __global__ void fill(Span<T> span) {
  if (span.isUsed) put(span.data, span.size + Step); // here
}
void launch(Span<short> span) { fill<short, 2><<<1, 1>>>(span); })",
             {1, 1, 1}, {1, 1, 1});
  given.files.write("helper.cuh",
                    "template <class T> __device__ void put(T *p, int i) { p[i] = 1; }");
  given.buffer("data", 20).replay().kernelLinkName = "_Z4fillIsLi2EEv4SpanIT_E";
  given.replay().arguments = {
      {"span", 24, {{0, 1, 1, std::nullopt}, {8, 8, 2, 0}, {16, 4, 10, std::nullopt}}}};
  EXPECT_THAT(verify(given), isConfirmed("at line 5, by block 0, thread 0 at data[13]"));
}

TEST_P(Language, RestOfTheFileDoesNotMatter) {
  Case given(OutOfBounds, R"(
#include <cstdio>
__device__ int broken() { return undeclared; }
KERNEL(int *cells) {
  printf("%d\n", threadIdx.x);
  cells[threadIdx.x] = 1; // here
}
__global__ void parent(int *cells) { kernel<<<1, 32>>>(cells); }
int main() { noSuchFunction(); })",
             {1, 1, 1}, {32, 1, 1});
  EXPECT_THAT(verify(given.buffer("cells", 124)), isConfirmed("cells[31]"));
}

TEST_P(Language, LaunchFromDeviceCodeIsInconclusive) {
  EXPECT_THAT(evaluate("(child<<<1, 1>>>(), 0)", "__global__ void child() {}"),
              isInconclusive("launches another kernel"));
}

TEST_P(Language, ErrorsInTheKernelOrItsHelpersAreInconclusive) {
  EXPECT_THAT(evaluate("undeclared"), isInconclusive("undeclared identifier"));
  EXPECT_THAT(evaluate("broken()", "__device__ int broken() { return undeclared; }"),
              isInconclusive("calls 'broken()', which has no usable definition"));
}

INSTANTIATE_FOR_BACKENDS(Language);

} // namespace
} // namespace indexlint::runtime
