#include <cuda_runtime.h>
__global__ void stage(const float *in, float *out) {
  __shared__ unsigned long long gate;
  __shared__ float tile[128];
  const unsigned address = (unsigned)__cvta_generic_to_shared(&gate);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address), "r"(128));
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}
int main() {
  float *in, *out;
  cudaMalloc(&in, 128 * sizeof(float)); cudaMalloc(&out, 128 * sizeof(float));
  cudaMemset(in, 0, 128 * sizeof(float));
  stage<<<1, 128>>>(in, out);
}
// accesses proved: 5
