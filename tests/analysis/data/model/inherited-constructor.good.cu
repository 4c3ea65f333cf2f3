#include <cuda_runtime.h>

struct Size {
  int value = 1;
};
struct Handle {
  Size *target;
  Handle(Size &size) : target(&size) {}
};
struct SizeHandle : Handle {
  using Handle::Handle;
};
void assign(SizeHandle handle, int value) { handle.target->value = value; }

__global__ void halve(float *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= 0.5f;
}

int main() {
  Size count;
  assign(count, 1024);
  float *values;
  cudaMalloc(&values, count.value * sizeof(float));
  cudaMemset(values, 0, count.value * sizeof(float));
  halve<<<4, 256>>>(values);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
