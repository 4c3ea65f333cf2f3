// Barriers that count arrivals, and asynchronous copies. Each kernel is right only with its flag set.
#include "zeros.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

template <bool WritesFirst> __global__ void named(int *out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) {
    if (WritesFirst)
      tile[threadIdx.x] = threadIdx.x;
    asm volatile("bar.arrive 1, 64;");
    if (!WritesFirst)
      tile[threadIdx.x] = threadIdx.x;
  } else {
    asm volatile("bar.sync 1, 64;");
    out[threadIdx.x] = tile[63 - threadIdx.x];
  }
}

template <bool CountsAll> __global__ void memoryBarrier(int *out) {
  __shared__ int tile[32];
  __shared__ uint64_t full;
  const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(&full));
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : "r"(address), "r"(CountsAll ? 32 : 1));
  __syncthreads();
  if (threadIdx.x < 32) {
    tile[threadIdx.x] = threadIdx.x;
    if (CountsAll || threadIdx.x == 0)
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(address));
  } else {
    asm volatile("{ .reg .pred over; again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
                 "@!over bra again; }"
                 :
                 : "r"(address), "r"(0));
    out[threadIdx.x] = tile[63 - threadIdx.x];
  }
}

template <bool Waits> __global__ void libraryBarrier(int *out) {
  __shared__ int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  if (threadIdx.x == 0)
    init(&filled, blockDim.x);
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x;
  auto token = filled.arrive();
  if (Waits)
    filled.wait(std::move(token));
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

template <int Left> __global__ void ownCopies(const int *in, int *out) {
  __shared__ int tile[2][64];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[stage][threadIdx.x], &in[stage * 64 + threadIdx.x], sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(Left);
  __syncthreads();
  out[threadIdx.x] = tile[1][63 - threadIdx.x];
}

template <bool Waits> __global__ void groupCopy(const int *in, int *out) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  Waits ? cg::wait(block) : block.sync();
  out[threadIdx.x] = tile[threadIdx.x];
}

template <bool ReadsFirst> __global__ void pipeline(const int *in, int *out) {
  __shared__ int tile[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto stages = cuda::make_pipeline(cg::this_thread_block(), &state, 32);
  for (int round = 0; round < 4; ++round)
    if (threadIdx.x < 32) {
      stages.producer_acquire();
      cuda::memcpy_async(&tile[round % 2][threadIdx.x], &in[round * 32 + threadIdx.x], sizeof(int), stages);
      stages.producer_commit();
    } else {
      stages.consumer_wait();
      if (!ReadsFirst)
        stages.consumer_release();
      out[round * 64 + threadIdx.x] = tile[round % 2][63 - threadIdx.x];
      if (ReadsFirst)
        stages.consumer_release();
    }
}

template <bool MeetsCluster> __global__ void __cluster_dims__(2, 1, 1) remote(int *out) {
  __shared__ int tile[64];
  const cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = AT;
  MeetsCluster ? cluster.sync() : __syncthreads();
  out[AT] = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

template <bool MeetsAgain> __global__ void rounds(int *stage, const int *from) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 2; ++round) {
    stage[AT] = round + 1;
    grid.sync();
    stage[512 + AT] = stage[from[AT]];
    if (MeetsAgain)
      grid.sync();
  }
}
