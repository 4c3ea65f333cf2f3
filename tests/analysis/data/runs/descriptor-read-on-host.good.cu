#include <cuda_runtime.h>

struct Strip {
  float *cells;
  int length;
};

__global__ void lift(Strip strip) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < strip.length) strip.cells[at] += 1.0f;
}

int main() {
  Strip strip{nullptr, 300};
  cudaMalloc(&strip.cells, strip.length * sizeof(float));
  cudaMemset(strip.cells, 0, strip.length * sizeof(float));
  lift<<<3, 128>>>(strip);
  return cudaDeviceSynchronize() != cudaSuccess;
}
// accesses proved: 1
