#include <thrust/device_vector.h>

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

float* workspace(int count) {
  auto& storage = *new thrust::device_vector<float>(count);
  return thrust::raw_pointer_cast(storage.data());
}

int main() {
  ramp<<<4, 256>>>(workspace(1000), 1000);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
