#include <block.h>

static_assert(__cplusplus >= 202002L, TITLE);

int blocksFor(int count);

__global__ void scale(float *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 2;
}

int main() {
  float *values;
  cudaMalloc(&values, COUNT * sizeof(float));
  scale<<<blocksFor(COUNT), kBlockThreads>>>(values);
}
