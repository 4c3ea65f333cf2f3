#include <cuda_runtime.h>
#include <memory>

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

struct Release {
  void operator()(float* values) const { cudaFree(values); }
};

std::unique_ptr<float, Release> allocate(int count) {
  float* values;
  cudaMalloc(&values, count * sizeof(float));
  return std::unique_ptr<float, Release>(values);
}

int main() {
  const auto owner = allocate(1000);
  float* values = owner.get();
  ramp<<<4, 256>>>(values, 1000);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
