#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

int main() {
  thrust::host_vector<float> onHost(1000);
  thrust::device_vector<float> onDevice = onHost;
  ramp<<<4, 256>>>(thrust::raw_pointer_cast(onDevice.data()), 1000);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
