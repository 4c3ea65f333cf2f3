#include <cmath>
#include <cstdlib>
#include <cuda_runtime.h>

__global__ void relax(float *cells, long depth, long height, long width) {
  long x = blockIdx.x * blockDim.x + threadIdx.x;
  long y = blockIdx.y * blockDim.y + threadIdx.y;
  long z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;
  cells[(z * height + y) * width + x] *= 0.5f;
}

void relaxVolume(float *host, const long *size, int devices) {
  size_t available, total;
  cudaMemGetInfo(&available, &total);
  size_t usable = (size_t)((double)available * 0.9);
  size_t layer = sizeof(float) * size[0] * size[1];
  unsigned rounds = (unsigned)ceil((float)(layer * size[2]) / (float)devices / (float)usable);
  unsigned thickness = (size[2] + devices * rounds - 1) / (devices * rounds);
  float **slabs = (float **)malloc(devices * sizeof(float *));
  for (int device = 0; device < devices; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&slabs[device], layer * thickness);
  }
  for (unsigned round = 0; round < rounds; ++round)
    for (int device = 0; device < devices; ++device) {
      long first = (long)(round * devices + device) * thickness;
      if (first >= size[2]) continue;
      long depth = first + thickness < size[2] ? thickness : size[2] - first;
      float *part = host + first * size[0] * size[1];
      cudaSetDevice(device);
      cudaMemcpy(slabs[device], part, layer * depth, cudaMemcpyHostToDevice);
      dim3 block(8, 8, 8);
      dim3 grid((size[0] + 7) / 8, (size[1] + 7) / 8, (depth + 7) / 8);
      relax<<<grid, block>>>(slabs[device], depth, size[1], size[0]);
      cudaMemcpy(part, slabs[device], layer * depth, cudaMemcpyDeviceToHost);
    }
  for (int device = 0; device < devices; ++device) cudaFree(slabs[device]);
  free(slabs);
}
// accesses proved: 0
