#include <cuda_runtime.h>
__global__ void fill(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 1;
}
void run(float* a, int n) {
  if (n <= 0) return;
  dim3 grid(n / 512);
  if (grid.x * 512 < (unsigned)n) ++grid.x;
  fill<<<grid, 512>>>(a, n);
}
// accesses proved: 0
