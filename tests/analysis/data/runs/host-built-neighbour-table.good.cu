#include <vector>
__global__ void gather(float *out, const float *in, const int *next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[next[i]];
}
int main() {
  const int n = 100;
  std::vector<int> next(n);
  for (int i = 0; i < n; ++i) next[i] = (i + 1) % n;
  float *in, *out;
  int *table;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&table, n * sizeof(int));
  cudaMemset(in, 0, n * sizeof(float));
  cudaMemcpy(table, next.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  gather<<<1, 128>>>(out, in, table, n);
  return cudaDeviceSynchronize();
}
// accesses proved: 2
