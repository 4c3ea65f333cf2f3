#include <cuda_runtime.h>
#include <cstdint>

__global__ void clearWide(float4* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = make_float4(0, 0, 0, 0);
}

__global__ void clearNarrow(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = 0;
}

void clear(float* values, int count) {
  if (reinterpret_cast<std::uintptr_t>(values) % 16 == 0 && count % 4 == 0)
    clearWide<<<(count / 4 + 255) / 256, 256>>>(reinterpret_cast<float4*>(values), count / 4);
  else
    clearNarrow<<<(count + 255) / 256, 256>>>(values, count);
}

int main() {
  float* line;
  cudaMalloc(&line, 1002 * sizeof(float));
  clear(line + 1, 1000);
  return cudaDeviceSynchronize();
}
// accesses proved: 0
