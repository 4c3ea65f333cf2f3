#include <cstring>
#include <cuda_runtime.h>
#include <vector>

__global__ void touch(float *out) { out[threadIdx.x] = 0; }

void upload(cudaArray_t array, float *out, size_t rows) {
  const size_t columns = 12;
  std::vector<float> table(columns * rows);
  cudaMemcpy3DParms copy;
  memset(&copy, 0, sizeof(copy));
  copy.extent = make_cudaExtent(columns, rows, 1);
  copy.kind = cudaMemcpyHostToDevice;
  copy.srcPtr = make_cudaPitchedPtr(table.data(), columns * sizeof(float), columns, rows);
  copy.dstArray = array;
  cudaMemcpy3D(&copy);
  touch<<<1, 32>>>(out);
}
// accesses proved: 0
