#include <cuda_runtime.h>

__global__ void addUp(const float *weights, float *totals, int rows, int width) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < rows * width) atomicAdd(&totals[at / width], weights[at]);
}

__global__ void toShares(const float *weights, const float *totals, float *shares, int rows, int width) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < rows * width) shares[at] = weights[at] / totals[at / width];
}

void sharesOfRows(const float *weights, float *shares, int rows, int width) {
  if (rows < 1 || width < 1 || rows > 4096 || width > 4096) return;
  float *totals;
  cudaMalloc(&totals, rows * sizeof(float));
  cudaMemset(totals, 0, rows * sizeof(float));
  addUp<<<(rows * width + 127) / 128, 128>>>(weights, totals, rows, width);
  toShares<<<(rows * width + 127) / 128, 128>>>(weights, totals, shares, rows, width);
  cudaFree(totals);
}
// accesses proved: 2
