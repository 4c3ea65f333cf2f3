#include <cuda_fp16.h>
#include <cuda_runtime.h>

template <typename Pair> __global__ void squares(const Pair *in, Pair *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  Pair sum;
  sum = {};
  out[at] = __hfma2(in[0], in[0], sum);
}

int main() {
  int count = 1000;
  half2 *in, *out;
  cudaMalloc(&in, sizeof(half2));
  cudaMalloc(&out, count * sizeof(half2));
  cudaMemset(in, 0, sizeof(half2));
  squares<<<(count + 255) / 256, 256>>>(in, out, count);
  return cudaDeviceSynchronize();
}
// accesses proved: 3
