#include <cuda_runtime.h>

__global__ void rescale(float *values, float factor, size_t count) {
  size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  for (; at < count; at += gridDim.x * blockDim.x) values[at] *= factor;
}

void rescaleAll(float *values, float factor, size_t count) {
  rescale<<<80, 512>>>(values, factor, count);
}
// accesses proved: 0
