#include <cuda_runtime.h>
__global__ void pad(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i < n ? in[i] : 0.f;
}
float* run(const float* in, int n) {
  if (n <= 0 || n > (1 << 28)) return nullptr;
  int padded = (n + 255) & ~255;
  float* out;
  cudaMalloc(&out, padded * sizeof(float));
  pad<<<padded / 256, 256>>>(out, in, n);
  return out;
}
// accesses proved: 1
