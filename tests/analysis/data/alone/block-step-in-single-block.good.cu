#include <cuda_runtime.h>
__global__ void add(float* a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) a[i] += 1;
}
void run(float* a, int n) { add<<<1, 512>>>(a, n); }
// accesses proved: 0
