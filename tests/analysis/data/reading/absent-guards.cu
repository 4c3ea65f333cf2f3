// An absent macro or function may be the guard, and an absent type may have any size.
#include <vendor/core.h>

__global__ void byMacro(float *out, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  VENDOR_RETURN_IF(at >= count);
  out[at] = 0;
}
__global__ void byCall(float *out, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (vendor::isInside(at, count))
    out[at] = 0;
}
__global__ void byLoop(float *out, int count) {
  VENDOR_KERNEL_LOOP(at, count) { out[at] = 0; }
}
__global__ void bySize(vendor::Small *out) { out[threadIdx.x] = {}; }

void run() {
  float *out;
  cudaMalloc(&out, 1000 * sizeof(float));
  byMacro<<<4, 256>>>(out, 1000);
  byCall<<<4, 256>>>(out, 1000);
  byLoop<<<4, 256>>>(out, 1000);
  vendor::Small *small;
  cudaMalloc(&small, 64);
  bySize<<<1, 64>>>(small); // undecided: no allocation
}
