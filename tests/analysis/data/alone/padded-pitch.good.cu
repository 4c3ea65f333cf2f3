#include <cuda_runtime.h>
__global__ void paint(float* a, int w, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[(size_t)blockIdx.y * pitch + i] = i < w ? 1.f : 0.f;
}
float* run(int w, int h) {
  if (w <= 0 || h <= 0 || w > 16384 || h > 16384) return nullptr;
  int pitch = (w + 63) / 64 * 64;
  float* a;
  cudaMalloc(&a, sizeof(float) * pitch * h);
  paint<<<dim3(pitch / 64, h), 64>>>(a, w, pitch);
  return a;
}
// accesses proved: 1
