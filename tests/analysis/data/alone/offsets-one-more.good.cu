#include <cuda_runtime.h>
__global__ void offsets(int* o, int rows, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= rows) o[i] = i * width;
}
void run(int* o, int rows, int width) { offsets<<<rows / 256 + 1, 256>>>(o, rows, width); }
// accesses proved: 0
