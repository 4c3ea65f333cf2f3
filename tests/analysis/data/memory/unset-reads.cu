// What nothing wrote may be read, but not used.
#include "../contents/make.h"

#include <thrust/device_vector.h>

static int *fresh(int count) {
  int *made;
  cudaMalloc(&made, count * sizeof(int));
  return made;
}

__global__ void addsTail(const int *values, int *total, int count) {
  __shared__ int parts[64];
  if (blockIdx.x * 64 + threadIdx.x < count)
    parts[threadIdx.x] = values[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    atomicAdd(total, parts[threadIdx.x + 32]); // expect: uninitialized-read error
}
__global__ void scansTail(int *values, int count) {
  __shared__ int parts[64];
  const int at = blockIdx.x * 64 + threadIdx.x;
  if (at < count)
    parts[threadIdx.x] = values[at];
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    const int before = threadIdx.x >= step ? parts[threadIdx.x - step] : 0;
    __syncthreads();
    parts[threadIdx.x] += before;
  }
  if (at < count)
    values[at] = parts[threadIdx.x];
}
__global__ void neverCleared(int *total) {
  __shared__ int counter;
  atomicAdd(&counter, 1); // expect: uninitialized-read error
  __syncthreads();
  if (threadIdx.x == 0)
    *total = counter;
}
template <int Site> __global__ void adds(const int *values, int *sums) {
  sums[threadIdx.x] += values[threadIdx.x]; // expect: uninitialized-read error
}
__global__ void addsToSet(const int *values, int *sums) { sums[threadIdx.x] += values[threadIdx.x]; }
__global__ void sketch(int *cells) { cells[threadIdx.x] *= 2; } // expect: uninitialized-read note

void first() { addsTail<<<2, 64>>>(input(100), zeros(1), 100); }
void second() { scansTail<<<2, 64>>>(input(100), 100); }
void third() { neverCleared<<<1, 64>>>(input(1)); }
void fourth() {
  const int *values = input(64);
  adds<0><<<1, 64>>>(values, fresh(64));
}
void valueInitialised() {
  const int *values = input(64);
  thrust::device_vector<int> sums(64);
  addsToSet<<<1, 64>>>(values, thrust::raw_pointer_cast(sums.data()));
}
void clearedBeforeTheGraphRuns(cudaStream_t stream) {
  const int *values = input(64);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  addsToSet<<<1, 64, 0, stream>>>(values, fresh(64));
}
void unread() { sketch<<<1, 64>>>(fresh(64)); }
