#include <cuda_runtime.h>
__global__ void scale(float* a, int first, int n) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] *= 2;
}
void run(float* a, int n) {
  if (n >= 256) scale<<<n / 256, 256>>>(a, 0, n);
  if (n % 256 > 0) scale<<<1, n % 256>>>(a, n / 256 * 256, n);
}
// accesses proved: 0
