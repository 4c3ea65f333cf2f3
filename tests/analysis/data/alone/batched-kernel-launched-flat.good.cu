#include <cuda_runtime.h>
__global__ void bias(float* a, int w, int h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w) a[((size_t)blockIdx.z * h + blockIdx.y) * w + i] += 1;
}
void one(float* a, int w, int h) { bias<<<dim3((w + 127) / 128, h), 128>>>(a, w, h); }
void many(float* a, int w, int h, int b) { bias<<<dim3((w + 127) / 128, h, b), 128>>>(a, w, h); }
// accesses proved: 0
