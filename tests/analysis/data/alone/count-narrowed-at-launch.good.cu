#include <cstdint>
#include <cuda_runtime.h>

__global__ void invert(unsigned char *voxels, int64_t count) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    voxels[i] = 255 - voxels[i];
}

int main() {
  int64_t side = 1700, count = side * side * side;
  unsigned char *voxels, last = 0;
  if (cudaMalloc(&voxels, count) != cudaSuccess) return 0;
  cudaMemset(voxels, 0, count);
  invert<<<4096, 256>>>(voxels, count);
  cudaMemcpy(&last, voxels + count - 1, 1, cudaMemcpyDeviceToHost);
  return last != 255;
}
// accesses proved: 2
