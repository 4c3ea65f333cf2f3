#include <cuda_runtime.h>

struct Volume {
  int width, height, depth;
};

void coarsen(Volume& volume, int Volume::*axis, int factor) {
  volume.*axis = (volume.*axis + factor - 1) / factor;
}

__global__ void label(int* cells) {
  const int at = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  cells[at] = at;
}

int main() {
  Volume volume{64, 20, 2};
  coarsen(volume, &Volume::depth, 4);
  int* cells;
  if (cudaMalloc(&cells, sizeof(int) * volume.width * volume.height * volume.depth) != cudaSuccess) return 1;
  label<<<1, dim3(volume.width, volume.height, volume.depth)>>>(cells);  // expect: block-too-large
  return cudaFree(cells);
}
