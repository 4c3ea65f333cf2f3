#include <cooperative_groups.h>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void sameConstant(int *flag, const int *v) {
  if (AT > 3)
    *flag = 1;
}
__global__ void elected(int *sums, const int *v) {
  if (threadIdx.x == 0)
    sums[blockIdx.x] += v[AT];
}
__global__ void electedPerBlock(int *sum, const int *v) {
  if (threadIdx.x == 0)
    *sum += v[AT]; // expect: overlapping-writes error
}
__global__ void halfStride(int *out, const int *v) {
  out[blockIdx.x * 32 + threadIdx.x] = v[AT]; // expect: overlapping-writes error
}
__global__ void neighbours(int *out, const int *v) {
  out[AT] = v[AT];
  out[AT + 1] = -v[AT]; // expect: overlapping-writes error
}
__global__ void orderedByBarrier(int *out, const int *v) {
  out[AT] = v[AT];
  __syncthreads();
  out[blockIdx.x * 64 + 63 - threadIdx.x] = 0;
}
__global__ void takingTurns(int *sums, const int *v) {
  for (int turn = 0; turn < blockDim.x; ++turn) {
    if (threadIdx.x == turn)
      sums[blockIdx.x] += v[AT];
    __syncthreads();
  }
}
__global__ void locked(int *sum, int *lock, const int *v) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *sum += v[AT];
  __threadfence();
  atomicExch(lock, 0);
}
__global__ void allHoldTheSum(int *sums, const int *v) {
  int sum = v[AT];
  for (int mask = 16; mask > 0; mask /= 2)
    sum += __shfl_xor_sync(~0u, sum, mask);
  sums[AT / 32] = sum;
}
__global__ void onlyLaneZeroDoes(int *sums, const int *v) {
  int sum = v[AT];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(~0u, sum, step);
  sums[AT / 32] = sum; // expect: overlapping-writes error
}
__global__ void sharedSlot(int *out, const int *v) {
  __shared__ int slots[32];
  slots[threadIdx.x % 32] = v[AT]; // expect: overlapping-writes error
  __syncthreads();
  out[AT] = slots[0];
}
__global__ void withinWarp(int *out, const int *v) {
  __shared__ int slots[64];
  slots[threadIdx.x] = v[AT];
  __syncwarp();
  out[AT] = slots[threadIdx.x ^ 1];
}
__global__ void acrossWarps(int *out, const int *v) {
  __shared__ int slots[64];
  slots[threadIdx.x] = v[AT]; // expect: shared-race error
  __syncwarp();
  out[AT] = slots[63 - threadIdx.x];
}
__global__ void byGroup(int *out, const int *v) {
  __shared__ int slots[64];
  auto block = cooperative_groups::this_thread_block();
  slots[block.thread_rank()] = v[AT];
  block.sync();
  out[AT] = slots[63 - block.thread_rank()];
}
__global__ void nextTileTooSoon(int *out, const int *v) {
  __shared__ int tile[64];
  int sum = 0;
  for (int k = 0; k < 4; ++k) {
    tile[threadIdx.x] = v[k * 64 + threadIdx.x]; // expect: shared-race error
    __syncthreads();
    sum += tile[63 - threadIdx.x];
  }
  out[AT] = sum;
}
__global__ void twoBarriers(int *out, const int *v) {
  if (threadIdx.x < 32)
    __syncthreads(); // expect: divergent-barrier error
  else
    __syncthreads();
  out[AT] = 0;
}
__global__ void ignoresBlocks(int *out, const int *v) { out[threadIdx.x] = v[threadIdx.x]; }

int main() {
  int *out, *v, *lock;
  cudaMalloc(&out, 257 * sizeof(int));
  cudaMalloc(&v, 256 * sizeof(int));
  cudaMalloc(&lock, sizeof(int));
  sameConstant<<<4, 64>>>(out, v);
  elected<<<4, 64>>>(out, v);
  electedPerBlock<<<4, 64>>>(out, v);
  halfStride<<<4, 64>>>(out, v);
  neighbours<<<4, 64>>>(out, v);
  orderedByBarrier<<<4, 64>>>(out, v);
  takingTurns<<<4, 64>>>(out, v);
  cudaMemset(lock, 0, sizeof(int));
  locked<<<4, 64>>>(out, lock, v);
  allHoldTheSum<<<4, 64>>>(out, v);
  onlyLaneZeroDoes<<<4, 64>>>(out, v);
  sharedSlot<<<4, 64>>>(out, v);
  withinWarp<<<4, 64>>>(out, v);
  acrossWarps<<<4, 64>>>(out, v);
  byGroup<<<4, 64>>>(out, v); // proved
  nextTileTooSoon<<<4, 64>>>(out, v);
  twoBarriers<<<4, 64>>>(out, v);
  ignoresBlocks<<<4, 64>>>(out, v); // expect: dimension-mismatch error
}

__global__ void halfWarpFirst(int *out) {
  __shared__ int slots[32];
  if (threadIdx.x < 16) {
    __syncwarp(0xffff);
    slots[threadIdx.x] = threadIdx.x;
  }
  __syncwarp();
  out[threadIdx.x] = slots[threadIdx.x % 16];
}
__global__ void smallTree(int *nodes) { nodes[4 * nodes[1] - nodes[0]] = 0; }
void partialMask() {
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  halfWarpFirst<<<1, 32>>>(out);
  smallTree<<<1, 1>>>(out);
}

__global__ void findNan(bool *found, const float *values) {
  if (blockIdx.x + threadIdx.x == 0)
    *found = false;
  if (isnan(values[blockIdx.x * blockDim.x + threadIdx.x]))
    *found = true; // expect: overlapping-writes warning
}
void clearedByOneBlock(bool *found, const float *values) { findNan<<<4, 32>>>(found, values); }
