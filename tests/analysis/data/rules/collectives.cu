// Library code that works with other threads: tiles, matrix fragments, asynchronous copies, CUB.
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

__global__ void afterTile(float *out) {
  __shared__ float sums[32];
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.thread_rank() == 0)
    sums[warp.meta_group_rank()] = out[threadIdx.x]; // expect: shared-race error
  out[threadIdx.x] = sums[0];
}
void tile(float *out) { afterTile<<<1, 128>>>(out); }

using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
template <bool Waits> __device__ float swapTiles(float (&tiles)[2][16][16]) {
  Sums sums;
  wmma::fill_fragment(sums, 1.0f);
  const int warp = threadIdx.x / 32;
  if (Waits) {
    wmma::store_matrix_sync(&tiles[warp][0][0], sums, 16, wmma::mem_row_major);
    __syncthreads();
  } else {
    wmma::store_matrix_sync(&tiles[warp][0][0], sums, 16, wmma::mem_row_major); // expect: shared-race error
  }
  wmma::load_matrix_sync(sums, &tiles[1 - warp][0][0], 16, wmma::mem_row_major);
  return sums.x[0];
}
template <bool Waits> __global__ void matrices(float *out) {
  __shared__ float tiles[2][16][16];
  out[threadIdx.x] = swapTiles<Waits>(tiles);
}
__global__ void ownTile(float *out) {
  __shared__ float tiles[2][256];
  Sums sums;
  wmma::fill_fragment(sums, 1.0f);
  wmma::store_matrix_sync(tiles[threadIdx.x / 32], sums, 16, wmma::mem_row_major);
  out[threadIdx.x] = tiles[threadIdx.x / 32][threadIdx.x % 32];
}
template <typename Layout> __device__ void loadTall(const half *from, int stride) {
  wmma::fragment<wmma::matrix_a, 32, 8, 16, half, Layout> tall;
  if (std::is_same<Layout, wmma::row_major>::value)
    wmma::load_matrix_sync(tall, from, stride); // expect: out-of-bounds error
  else
    wmma::load_matrix_sync(tall, from, stride);
}
template <typename Layout> __global__ void tall() {
  __shared__ half operand[16][32];
  loadTall<Layout>(&operand[0][0], 32);
}
void fragments(float *out) {
  matrices<true><<<1, 64>>>(out);
  matrices<false><<<1, 64>>>(out);
  ownTile<<<1, 64>>>(out);
  tall<wmma::row_major><<<1, 32>>>();
  tall<wmma::col_major><<<1, 32>>>();
}

// Waiting for one's own copies is no barrier.
__global__ void ownCopies(float *out, const float *in) {
  __shared__ float staged[64];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), pipe); // expect: shared-race error
  pipe.producer_commit();
  pipe.consumer_wait();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}
__global__ void primitives(float *out, const float *in) {
  __shared__ float staged[64];
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}
__global__ void blockCopies(float *out, const float *in) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 1>;
  __shared__ float staged[64];
  __shared__ double state[8];
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), reinterpret_cast<State *>(state));
  pipe.producer_acquire();
  cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}
void copies(float *out, const float *in) {
  ownCopies<<<1, 64>>>(out, in);
  primitives<<<1, 64>>>(out, in);
  blockCopies<<<1, 64>>>(out, in);
}

// CUB's block primitives look at threadIdx, and never at blockIdx.
using Reduce = cub::BlockReduce<float, 64>;
__global__ void sumRows(float *sums, const float *in) {
  __shared__ Reduce::TempStorage room;
  const float sum = Reduce(room).Sum(in[blockIdx.x * 64 + threadIdx.x]);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}
void rows(float *sums, const float *in) { sumRows<<<8, 64>>>(sums, in); }
void planes(float *sums, const float *in) { sumRows<<<dim3(8, 4), 64>>>(sums, in); } // expect: dimension-mismatch error

__global__ void storeAfterCub(float *out, const float *in) {
  __shared__ Reduce::TempStorage room;
  Reduce(room).Sum(in[threadIdx.x]);
  out[threadIdx.x / 2] = in[threadIdx.x]; // expect: overlapping-writes error
}
void halves(float *out, const float *in) { storeAfterCub<<<1, 64>>>(out, in); }
