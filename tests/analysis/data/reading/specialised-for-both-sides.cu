template <int Step> __device__ int shifted(int at) { return at; }
template <> __host__ __device__ int shifted<2>(int at) { return at + 2; }

__global__ void fill(float *out) {
  out[shifted<2>(threadIdx.x)] = 0; // expect: missing-guard error
}
void run() {
  float *out;
  cudaMalloc(&out, 32 * sizeof(float));
  fill<<<1, 32>>>(out);
}
