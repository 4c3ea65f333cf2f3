#include <cuda_runtime.h>
__device__ size_t threadNumber() {
  size_t block = ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return block * blockDim.x + threadIdx.x;
}
__global__ void clear(float* a, int n) {
  size_t i = threadNumber();
  if (i < n) a[i] = 0;
}
void run(float* a, int n) { if (n > 0) clear<<<(n - 1) / 256 + 1, 256>>>(a, n); }
// accesses proved: 0
