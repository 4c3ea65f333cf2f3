#include <cuda_runtime.h>

__device__ float table[1000];

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

int main() {
  float* address;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table);
  ramp<<<4, 256>>>(address, 1000);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
