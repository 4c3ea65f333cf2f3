#include <cub/device/device_segmented_reduce.cuh>
__global__ void starts(int *offsets) { offsets[threadIdx.x] = threadIdx.x * 16; }
int main() {
  float *in, *sums; int *offsets;
  cudaMalloc(&in, 1024 * sizeof(float)); cudaMemset(in, 0, 1024 * sizeof(float));
  cudaMalloc(&sums, 64 * sizeof(float)); cudaMalloc(&offsets, 65 * sizeof(int));
  starts<<<1, 65>>>(offsets);
  void *scratch = nullptr; size_t bytes = 0;
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, sums, 64, offsets, offsets + 1);
  cudaMalloc(&scratch, bytes);
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, sums, 64, offsets, offsets + 1);
}
// accesses proved: 1
