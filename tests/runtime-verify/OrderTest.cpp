#include "tests/runtime-verify/Harness.h"

namespace indexlint::runtime {
namespace {

using enum Replay::Fault;

/// Each kernel takes data, a flag, a result and a variant. All the buffers start as zeros.
class Order : public BackendTest {
protected:
  Verification run(Replay::Fault fault, const char *source, int64_t blocks, int64_t threads,
                   int variant) const {
    Case given(fault, source, {blocks, 1, 1}, {threads, 1, 1});
    given.buffer("data", 1024).buffer("flag", 4).buffer("out", 1024).integer(variant);
    for (Replay::Buffer &buffer : given.replay().buffers)
      buffer.background = Background::Zeros;
    return verify(fault == None ? given.quiet() : given);
  }
};

TEST_P(Order, AFlagNeedsAFenceThatReachesItsReader) {
  const char *source = R"(
KERNEL(int *data, volatile int *flag, int *out, int variant) {
  if (blockIdx.x == 1) {
    *data = 7;
    if (variant == 1) __threadfence_block();
    if (variant == 2) __threadfence();
    if (variant == 3) asm volatile("fence.acq_rel.gpu;");
    *flag = 1;
  } else {
    while (*flag == 0) {}
    *out = *data;
  }
})";
  for (const int variant : {0, 1})
    EXPECT_THAT(run(None, source, 2, 1, variant), isConfirmed("1 race"));
  for (const int variant : {2, 3})
    EXPECT_THAT(run(None, source, 2, 1, variant), isNotReproduced());
}

constexpr const char *kLock = R"(
KERNEL(int *data, int *lock, int *out, int variant) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  if (variant & 1) __threadfence();
  *data = blockIdx.x; // here
  if (variant & 2) __threadfence();
  atomicExch(lock, 0);
})";

TEST_P(Order, ALockNeedsBothFences) {
  for (const int variant : {1, 2})
    EXPECT_THAT(run(Overlap, kLock, 2, 1, variant), isConfirmed("overlapping write"));
  EXPECT_THAT(run(None, kLock, 64, 1, 3), isNotReproduced());
}

TEST_P(Order, OneOrderOfTheThreadsRefutesNoRace) {
  EXPECT_THAT(run(Overlap, kLock, 2, 1, 3), isInconclusive("in one order only"));
}

TEST_P(Order, ALeaderWaitsForItsBlock) {
  const char *source = R"(
KERNEL(int *data, int *arrivals, int *out, int variant) {
  const int at = blockIdx.x * 64 + threadIdx.x;
  data[at] = at;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < gridDim.x) {}
  }
  if (variant == 1) __syncthreads();
  out[at] = data[255 - at];
})";
  EXPECT_THAT(run(None, source, 4, 64, 0), isConfirmed("race"));
  EXPECT_THAT(run(None, source, 4, 64, 1), isNotReproduced());
}

TEST_P(Order, AnAtomicOfTheBlockHoldsOnlyThere) {
  const char *source = R"(
KERNEL(int *data, int *flag, int *out, int variant) {
  atomicAdd_block(data + blockIdx.x * variant, 1);
})";
  EXPECT_THAT(run(None, source, 2, 32, 0), isConfirmed("overlapping atomic"));
  EXPECT_THAT(run(None, source, 2, 32, 1), isNotReproduced());
}

TEST_P(Order, ANamedBarrierOrdersWhatCameBeforeTheArrival) {
  const char *source = R"(
KERNEL(int *data, int *flag, int *out, int variant) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) {
    if (variant == 1) tile[threadIdx.x] = threadIdx.x;
    asm volatile("bar.arrive 1, 64;");
    if (variant == 0) tile[threadIdx.x] = threadIdx.x; // here
  } else {
    asm volatile("bar.sync 1, %0;" : : "r"(64));
    out[threadIdx.x] = tile[63 - threadIdx.x];
  }
})";
  EXPECT_THAT(run(Race, source, 1, 64, 0), isConfirmed("race"));
  EXPECT_THAT(run(None, source, 1, 64, 1), isNotReproduced());
}

TEST_P(Order, ABarrierInMemoryOrdersOnlyThoseThatWait) {
  const char *source = R"(
#include <cuda/barrier>
KERNEL(int *data, int *flag, int *out, int variant) {
  __shared__ int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  if (threadIdx.x == 0) init(&filled, 64);
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x; // here
  auto token = filled.arrive();
  if (variant == 1) filled.wait(std::move(token));
  out[threadIdx.x] = tile[63 - threadIdx.x];
})";
  EXPECT_THAT(run(Race, source, 1, 64, 0), isConfirmed("race"));
  EXPECT_THAT(run(None, source, 1, 64, 1), isNotReproduced());
}

INSTANTIATE_FOR_BACKENDS(Order);

} // namespace
} // namespace indexlint::runtime
