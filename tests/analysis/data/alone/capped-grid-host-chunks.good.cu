#include <cuda_runtime.h>
#include <algorithm>
__global__ void add(float* a, size_t first, size_t n) {
  size_t i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] += 1;
}
void run(float* a, size_t n) {
  for (size_t first = 0; first < n; first += 4096 * 256)
    add<<<std::min<size_t>(4096, (n - first + 255) / 256), 256>>>(a, first, n);
}
// accesses proved: 0
