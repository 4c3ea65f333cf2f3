// A mask must fit the lanes that make the call, unless what the absent ones give is dropped.
#include "../contents/make.h"

#include <cstdlib>

__global__ void leavesCallerOut(int *cells) {
  cells[threadIdx.x] = __any_sync(0xffU, cells[threadIdx.x]); // expect: warp-mask error
}
__global__ void namesWaitingLane(int *cells) {
  if (threadIdx.x < 8)
    __syncwarp(); // expect: warp-mask error
  __syncthreads();
  cells[threadIdx.x] = 1;
}
__global__ void addsEndedLanes(const int *values, int *total, int count) {
  if (threadIdx.x >= count)
    return;
  int sum = values[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(~0U, sum, step); // expect: warp-mask error
  if (threadIdx.x == 0)
    *total = sum;
}
__global__ void halfWarp(const int *values, int *total) {
  int sum = values[threadIdx.x];
  for (int step = 8; step > 0; step /= 2)
    sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x == 0)
    *total = sum;
}
__global__ void dropsAbsentLanes(const int *values, int *total, int count) {
  if (threadIdx.x >= count)
    return;
  int sum = values[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    if (const int other = __shfl_down_sync(~0U, sum, step); threadIdx.x + step < count)
      sum += other;
  if (threadIdx.x == 0)
    *total = sum;
}
__global__ void byBallot(int *cells, int count) {
  const unsigned mask = __ballot_sync(~0U, threadIdx.x < count);
  if (threadIdx.x < count)
    cells[threadIdx.x] = __shfl_sync(mask, cells[threadIdx.x], 0);
  __syncthreads();
}
__global__ void tuned(int *total) {
  atomicAdd(total, __shfl_xor_sync(~0U, threadIdx.x, 1));
}
__global__ void threadPerValue(int *values) {
  values[threadIdx.x] = __shfl_xor_sync(~0U, values[threadIdx.x], 1); // expect: warp-mask warning
}

void first() { leavesCallerOut<<<1, 32>>>(input(32)); }
void second() { namesWaitingLane<<<1, 32>>>(input(32)); }
void third() { addsEndedLanes<<<1, 32>>>(input(32), input(1), 21); }
void fourth() { halfWarp<<<1, 16>>>(input(16), input(1)); }
void fifth() { dropsAbsentLanes<<<1, 32>>>(input(32), input(1), 21); }
void sixth() { byBallot<<<1, 32>>>(input(32), 21); }
void seventh(char **words) {
  const int threads = atoi(words[1]);
  if (threads <= 1024)
    tuned<<<1, threads>>>(zeros(1));
}
void eighth(char **words) {
  const int count = atoi(words[1]);
  if (count <= 1024)
    threadPerValue<<<1, count>>>(input(count));
}
