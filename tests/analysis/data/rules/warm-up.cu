// A launch on unset data matters only if what it makes is kept.
template <int Site> __global__ void square(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}
__global__ void twice(const float *in, float *out) {
  out[threadIdx.x] = 2 * in[threadIdx.x]; // expect: uninitialized-read error
}

int main() {
  float host[64] = {};
  float *in, *out, *unset;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMalloc(&unset, sizeof host);
  square<1><<<1, 64>>>(in, out);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  square<1><<<1, 64>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  twice<<<1, 64>>>(unset, out);
  twice<<<1, 64>>>(out, in);
  cudaMemcpy(host, in, sizeof host, cudaMemcpyDeviceToHost);
}
