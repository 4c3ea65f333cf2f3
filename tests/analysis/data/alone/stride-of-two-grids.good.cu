#include <cuda_runtime.h>
__global__ void add(float* a, size_t n) {
  size_t step = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 2 * step) {
    a[i] += 1;
    if (i + step < n) a[i + step] += 1;
  }
}
void run(float* a, size_t n) { add<<<64, 256>>>(a, n); }
// accesses proved: 0
