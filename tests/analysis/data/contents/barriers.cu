// A barrier is for all threads, whatever memory they touch.
#include "make.h"

#include <cooperative_groups.h>

__global__ void goesOn(int *cells) {
  if (threadIdx.x < 16)
    __syncthreads(); // expect: divergent-barrier error
  cells[threadIdx.x] = 1;
}
__global__ void leaves(int *cells) {
  if (threadIdx.x >= 16)
    return;
  __syncthreads();
  cells[threadIdx.x] = 1;
}
__global__ void someBlocks(int *cells) {
  cells[blockIdx.x * 64 + threadIdx.x] = 1;
  if (blockIdx.x == 0)
    cooperative_groups::this_grid().sync(); // expect: divergent-barrier error
}

void first() { goesOn<<<1, 64>>>(input(64)); }
void second() { leaves<<<1, 64>>>(input(64)); } // proved
void third() {
  int *cells = input(128);
  void *arguments[] = {&cells};
  cudaLaunchCooperativeKernel(reinterpret_cast<void *>(someBlocks), 2, 64, arguments);
}
