#include <cuda_runtime.h>

__global__ void halveRows(float *image, int width) {
  float *row = image + (size_t)blockIdx.x * width;
  int quads = reinterpret_cast<size_t>(row) % 16 == 0 ? width / 4 : 0;
  for (int q = threadIdx.x; q < quads; q += blockDim.x) {
    float4 v = reinterpret_cast<float4 *>(row)[q];
    reinterpret_cast<float4 *>(row)[q] = make_float4(v.x / 2, v.y / 2, v.z / 2, v.w / 2);
  }
  for (int i = quads * 4 + threadIdx.x; i < width; i += blockDim.x) row[i] /= 2;
}

void halveImage(float *image, int height, int width) {
  if (height > 0 && width > 0) halveRows<<<height, 64>>>(image, width);
}
// accesses proved: 0
