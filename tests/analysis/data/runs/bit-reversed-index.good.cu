__global__ void reorder(float *out, const float *in, int bits) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[__brev(i) >> (32 - bits)] = in[i];
}
int main() {
  const int bits = 8, n = 1 << bits;
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  reorder<<<n / 64, 64>>>(out, in, bits);
  return cudaDeviceSynchronize();
}
// accesses proved: 2
