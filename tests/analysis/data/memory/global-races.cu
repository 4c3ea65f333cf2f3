// A read and a write of global memory need an ordering, and a block's barrier is none for the grid.
#include "../contents/make.h"

#include <cooperative_groups.h>

#define POSITION static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void inPlace(int *cells) {
  if (POSITION > 0)
    cells[POSITION] = cells[POSITION - 1] + 1; // expect: global-race error
}
__global__ void publishes(int *cells, int *first) {
  if (POSITION == 0)
    *first = cells[0] + 1; // expect: global-race error
  __syncthreads();
  cells[POSITION] = *first;
}
__global__ void narrowScope(int *total) { atomicAdd_block(total, 1); } // expect: global-race error
__global__ void redBlack(int *cells, int colour) {
  if (POSITION > 0 && POSITION < 127 && POSITION % 2 == colour)
    cells[POSITION] = cells[POSITION - 1] + cells[POSITION + 1];
}
__global__ void gridWide(int *cells) {
  const int other = cells[127 - POSITION];
  cooperative_groups::this_grid().sync();
  cells[POSITION] = other;
}
__global__ void lastBlockAdds(int *parts, unsigned *tickets, int *total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 1;
    __threadfence();
    isLast = atomicAdd(tickets, 1U) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x == 0)
    *total = parts[0] + parts[1];
}
__global__ void testsFirst(const int *values, int *largest) {
  if (*largest < values[POSITION])
    atomicMax(largest, values[POSITION]); // expect: global-race note
}
__global__ void dropsClampedRead(int *cells, int count) {
  int held[2];
  for (int part = 0; part < 2; ++part)
    held[part] = cells[min(POSITION * 2 + part, count - 1)];
  for (int part = 0; part < 2; ++part)
    if (POSITION * 2 + part < count)
      cells[POSITION * 2 + part] = held[part] + 1;
}
__global__ void addsNeighbour(int *cells) {
  cells[POSITION] += cells[POSITION + 1]; // expect: global-race error
}

void first() { inPlace<<<2, 64>>>(input(128)); }
void second() { publishes<<<2, 64>>>(input(128), input(1)); }
void third() { narrowScope<<<2, 64>>>(zeros(1)); }
void fourth() { redBlack<<<2, 64>>>(input(128), 1); }
void fifth() {
  int *cells = input(128);
  void *arguments[] = {&cells};
  cudaLaunchCooperativeKernel(reinterpret_cast<void *>(gridWide), 2, 64, arguments);
}
void sixth() { lastBlockAdds<<<2, 64>>>(input(2), zeros<unsigned>(1), input(1)); }
void seventh() { testsFirst<<<2, 64>>>(input(128), input(1)); }
void eighth() { dropsClampedRead<<<1, 64>>>(input(101), 101); }
void ninth() { addsNeighbour<<<2, 64>>>(input(129)); }
void tenth() { dropsClampedRead<<<1, 64>>>(input(102), 102); }
