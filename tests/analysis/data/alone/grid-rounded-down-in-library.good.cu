#include <cuda_runtime.h>

__global__ void toMetres(float *out, const unsigned short *in, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  out[at] = in[at] * 0.001f;
}

void convertRanges(float *out, const unsigned short *in, int count, cudaStream_t stream) {
  if (count <= 0) return;
  const int threads = 256;
  const int blocks = (count + threads - 1) / threads;
  toMetres<<<blocks, threads, 0, stream>>>(out, in, count);
}
// accesses proved: 0
