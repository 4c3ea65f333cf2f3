// Programmatic dependent launches.
#include "zeros.cuh"

__global__ void produce(int *out, const int *in) {
  const int value = in[AT];
  cudaTriggerProgrammaticLaunchCompletion();
  out[AT] = value + 1;
}

__global__ void waitsFirst(int *out, const int *in) {
  out[AT] = 0;
  if (threadIdx.x == 0)
    asm volatile("griddepcontrol.wait;");
  __syncthreads();
  out[AT] = in[AT];
}

__global__ void waitsLate(int *out, const int *in) {
  const int value = in[AT]; // expect: stream-race
  cudaGridDependencySynchronize();
  out[AT] = value;
}

__global__ void neverWaits(int *out, const int *in) { out[AT] = in[AT]; }

void follow(void (*kernel)(int *, const int *), bool isEarly) {
  int *first = zeros(), *second = zeros();
  produce<<<4, 64>>>(second, first);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = isEarly;
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = 4;
  configuration.blockDim = 64;
  configuration.attrs = &early;
  configuration.numAttrs = 1;
  cudaLaunchKernelEx(&configuration, kernel, first, second);
}

int main() {
  follow(waitsFirst, true);
  follow(neverWaits, false);
  follow(waitsLate, true);
}
