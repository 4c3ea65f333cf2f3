#include <hip/hip_runtime.h>

__global__ void fill(float *out) {
  out[hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x] = 0; // expect: missing-guard error
}
void run() {
  float *out;
  hipMalloc(&out, 1000 * sizeof(float));
  hipLaunchKernelGGL(fill, dim3(4), dim3(256), 0, 0, out);
}
