#include <cuda_runtime.h>

__managed__ int population = 1000;

__global__ void spawn() { atomicAdd(&population, 1); }

__global__ void age(float* ages, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) ages[at] = 0.0f; // expect: out-of-bounds error
}

int main() {
  float* ages;
  cudaMalloc(&ages, population * sizeof(float));
  spawn<<<1, 64>>>();
  cudaDeviceSynchronize();
  age<<<(population + 255) / 256, 256>>>(ages, population);
  return cudaDeviceSynchronize();
}
