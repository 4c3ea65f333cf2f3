// Launches that stop short of their data, with no guard to say so.
#include "make.h"

#include <algorithm>
#include <cstdlib>

__global__ void guarded(int *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 1;
}
__global__ void plain(int *cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void packs(int4 *rows, int width) {
  for (int pack = threadIdx.x; pack < width / 4; pack += blockDim.x)
    rows[pack] = {};
}

void capped(int count) {
  const int blocks = std::min((count + 255) / 256, 1024);
  guarded<<<blocks, 256>>>(input(count), count); // expect: uncovered-elements warning
}
void copiedWhole(int *host) {
  int *cells = zeros(1000);
  plain<<<1000 / 256, 256>>>(cells); // expect: uncovered-elements warning
  cudaMemcpy(host, cells, 1000 * sizeof(int), cudaMemcpyDeviceToHost);
}
void copiedInPart(int *host) {
  int *cells = zeros(1000);
  plain<<<3, 256>>>(cells); // proved
  cudaMemcpy(host, cells, 768 * sizeof(int), cudaMemcpyDeviceToHost);
}
void remainder(int *host) {
  int *cells = zeros(1003);
  packs<<<1, 64>>>(reinterpret_cast<int4 *>(cells), 1003); // expect: uncovered-elements warning
  cudaMemcpy(host, cells, 1003 * sizeof(int), cudaMemcpyDeviceToHost);
}
void wrappedBytes() {
  const int side = 40'000, width = 4;
  int *cells;
  cudaMalloc(&cells, side * side * width); // expect: index-overflow error
  guarded<<<side * side / 256, 256>>>(cells, side * side);
}
