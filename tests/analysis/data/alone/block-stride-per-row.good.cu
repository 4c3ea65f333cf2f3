#include <cuda_runtime.h>
__global__ void rows(float* a, int rows, int cols) {
  for (int r = blockIdx.x; r < rows; r += gridDim.x)
    for (int c = threadIdx.x; c < cols; c += blockDim.x) a[(size_t)r * cols + c] += 1;
}
void run(float* a, int r, int c) { rows<<<r < 1024 ? r : 1024, 128>>>(a, r, c); }
// accesses proved: 0
