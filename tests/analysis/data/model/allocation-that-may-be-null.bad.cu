#include <cuda_runtime.h>

template <class T, class... Extents>
T* allocate(Extents... extents) {
  const size_t bytes = sizeof(T) * (... + extents);
  T* data = nullptr;
  return cudaMalloc(&data, bytes) == cudaSuccess ? data : nullptr;
}

__global__ void clear(float* tensor) {
  const int row = blockIdx.y * gridDim.x + blockIdx.x;
  tensor[row * blockDim.x + threadIdx.x] = 0;  // expect: missing-guard|out-of-bounds
}

int main() {
  const int batch = 4, heads = 12, width = 64;
  float* tensor = allocate<float>(batch, heads, width);
  if (!tensor) return 1;
  clear<<<dim3(heads, batch), width>>>(tensor);
  return cudaFree(tensor);
}
