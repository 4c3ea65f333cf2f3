#include <cuda_runtime.h>
__global__ void stage(float *out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}
int main() {
  float *out; cudaMalloc(&out, 256 * sizeof(float));
  cudaDeviceProp device; cudaGetDeviceProperties(&device, 0);
  int bytes;
  if (device.major == 9) {
    bytes = 200 * 1024;
    cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 * 1024);
  } else {
    bytes = 64 * 1024;
    cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  }
  stage<<<1, 256, bytes>>>(out);
}
// accesses proved: 3
