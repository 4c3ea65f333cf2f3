__global__ void clear(float *cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = 0.0f;
}
int main() {
  const int layers = 12, n = 1000;
  float *layer[layers];
  for (int k = 0; k < layers; ++k) cudaMalloc(&layer[k], n * sizeof(float));
  for (int k = 0; k < layers; ++k) clear<<<(n + 127) / 128, 128>>>(layer[k], n);
  return cudaDeviceSynchronize();
}
// accesses proved: 0
