#include <cuda_runtime.h>
__global__ void halves(const float *in, float *out) {
  __shared__ float tile[128];
  if (threadIdx.x < 128) {
    tile[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.sync 1, 128;" ::: "memory");
    out[threadIdx.x] = tile[127 - threadIdx.x];
  } else {
    out[threadIdx.x] = in[threadIdx.x];
  }
  __syncthreads();
}
int main() {
  float *in, *out;
  cudaMalloc(&in, 256 * sizeof(float)); cudaMalloc(&out, 256 * sizeof(float));
  cudaMemset(in, 0, 256 * sizeof(float));
  halves<<<1, 256>>>(in, out);
}
// accesses proved: 6
