#include <cuda_runtime.h>

struct Options {
  void bind(const char* name, int& value);
  void parse(int argc, char** argv);
};

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

int main(int argc, char** argv) {
  int count = 1000;
  Options options;
  options.bind("--count", count);
  float* values;
  cudaMalloc(&values, count * sizeof(float));
  options.parse(argc, argv);
  ramp<<<(count + 255) / 256, 256>>>(values, count);  // undecided: e
  return cudaDeviceSynchronize();
}
