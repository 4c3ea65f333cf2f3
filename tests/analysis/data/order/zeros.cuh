#pragma once

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

inline int *zeros(int count = 1024) {
  int *made;
  cudaMalloc(&made, count * sizeof(int));
  cudaMemset(made, 0, count * sizeof(int));
  return made;
}
