#include <cuda_runtime.h>

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

struct Span {
  float* data;
  int count;
};

struct Arena {
  float* base;
  size_t used = 0;
  Span take(int count) {
    const Span slice{base + used, count};
    used += count;
    return slice;
  }
};

int main() {
  Arena arena;
  cudaMalloc(&arena.base, 4096 * sizeof(float));
  const Span sums = arena.take(100), samples = arena.take(1000);
  ramp<<<4, 256>>>(samples.data, samples.count);
  ramp<<<4, 256>>>(sums.data, sums.count);
  return cudaDeviceSynchronize();
}
// accesses proved: 2
