#include <cuda_runtime.h>
#include <algorithm>
__global__ void fill(float* a, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) a[i] = 0;
}
void run(float* a, size_t n) {
  fill<<<std::max<size_t>(1, std::min<size_t>(n / 256, 4096)), 256>>>(a, n);
}
// accesses proved: 0
