#include <cuda_runtime.h>
__global__ void mirror(const float *in, float *out) {
  __shared__ float tile[128];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}
int main() {
  float *in, *out;
  cudaMalloc(&in, 128 * sizeof(float)); cudaMalloc(&out, 128 * sizeof(float));
  cudaMemset(in, 0, 128 * sizeof(float));
  mirror<<<1, 128>>>(in, out);
}
// accesses proved: 4
