#include <cuda_runtime.h>
__global__ void clear(float* a, int rows, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cols) return;
  for (int r = blockIdx.y; r < rows; r += gridDim.y) a[(size_t)r * cols + i] = 0;
}
void run(float* a, int rows, int cols) { clear<<<(cols + 63) / 64, 64>>>(a, rows, cols); }
// accesses proved: 0
