#include <cuda_runtime.h>
__device__ int loadRelaxed(const int *from) {
  int value;
  asm volatile("ld.relaxed.gpu.global.s32 %0, [%1];" : "=r"(value) : "l"(from));
  return value;
}
__global__ void difference(int *in, int *out, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at + 1 < count) out[at] = loadRelaxed(in + at + 1) - in[at];
}
int main() {
  int *in, *out;
  cudaMalloc(&in, 1024 * sizeof(int)); cudaMalloc(&out, 1024 * sizeof(int));
  cudaMemset(in, 0, 1024 * sizeof(int));
  difference<<<4, 256>>>(in, out, 1024);
}
// accesses proved: 3
