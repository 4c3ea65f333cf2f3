#include <cuda_runtime.h>

struct Cell {
  unsigned material : 4;
  unsigned age : 28;
};

__global__ void reset(Cell* cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) cells[at].age = 0;
}

int main() {
  const int count = 1000;
  Cell* cells;
  cudaMalloc(&cells, count * sizeof(Cell));
  cudaMemset(cells, 0, count * sizeof(Cell));
  reset<<<(count + 255) / 256, 256>>>(cells, count);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
