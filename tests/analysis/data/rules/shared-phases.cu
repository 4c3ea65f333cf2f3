// Races in shared memory under launches of which little is known.
#include <cmath>

__global__ void countEarly(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0; // expect: shared-race error
  atomicAdd(&total, 1);
  __syncthreads();
  out[threadIdx.x] = total;
}
__global__ void countLate(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  atomicMax(&total, 3);
  __syncthreads();
  out[threadIdx.x] = total;
}
void counts(int *out) {
  countEarly<<<1, 64>>>(out);
  countLate<<<1, 64>>>(out);
}

__global__ void mirror(float *out) {
  __shared__ float staged[64];
  staged[threadIdx.x] = threadIdx.x; // expect: shared-race warning
  out[blockIdx.x * 64 + threadIdx.x] = staged[63 - threadIdx.x];
}
void opaqueGrid(float *out, float area) {
  const int blocks = sqrtf(area);
  if (blocks > 0)
    mirror<<<blocks, 64>>>(out);
}

template <int Threads> __global__ void acrossWarps(float *out) {
  __shared__ float sums[32];
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = out[threadIdx.x]; // expect: shared-race warning
  __syncwarp();
  if (threadIdx.x == 0)
    out[0] = sums[Threads / 32 - 1];
}
void tunedBlock(float *out, const float *costs) {
  int best = 32;
  for (int threads = 64; threads <= 1024; threads += 32)
    if (costs[threads] < costs[best])
      best = threads;
  switch (best) {
  case 32:
    acrossWarps<32><<<1, best>>>(out);
    break;
  case 64:
    acrossWarps<64><<<1, best>>>(out);
    break;
  }
}

__global__ void secondPart(float *out, int firstPart) {
  extern __shared__ float room[];
  float *staged = room + firstPart;
  staged[threadIdx.x] = threadIdx.x; // expect: shared-race warning
  out[threadIdx.x] = staged[63 - threadIdx.x];
}
void partitioned(float *out, int firstPart) {
  secondPart<<<1, 64, (firstPart + 64) * sizeof(float)>>>(out, firstPart);
}

// The host asks for the size of a warp, and the kernel knows it.
__global__ void slotPerWarp() {
  extern __shared__ float slots[];
  slots[blockDim.x + threadIdx.x / 32] = 0;
}
void askedWarpSize(int count, int lanes) {
  const int threads = min((count + lanes - 1) / lanes * lanes, 256);
  slotPerWarp<<<1, threads, (threads + threads / lanes) * sizeof(float)>>>();
}

// Every lane stores the same sum, which has been through an array.
__global__ void sumColumns(const float *in) {
  __shared__ float ofWarp[2];
  float sums[4] = {};
  for (int column = 0; column < 4; ++column)
    sums[column] = in[column * 64 + threadIdx.x];
  for (int column = 0; column < 4; ++column) {
    for (int lanes = 16; lanes > 0; lanes /= 2)
      sums[column] += __shfl_xor_sync(~0u, sums[column], lanes);
    ofWarp[threadIdx.x / 32] = sums[column];
    __syncthreads();
  }
}
void columns(const float *in) { sumColumns<<<1, 64>>>(in); }

// A larger block is refused, so it cannot overrun anything.
__global__ void __launch_bounds__(64) bounded() {
  __shared__ float slots[64];
  slots[threadIdx.x] = 0;
}
void anyBlock(int threads) { bounded<<<1, threads>>>(); } // proved
