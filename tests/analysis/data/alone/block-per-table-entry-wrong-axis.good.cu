#include <cuda_runtime.h>

__global__ void clearSegments(float *bins, const int *starts, const int *lengths) {
  int segment = blockIdx.x;
  for (int at = threadIdx.x; at < lengths[segment]; at += blockDim.x) bins[starts[segment] + at] = 0;
}

void clearListed(float *bins, const int *starts, const int *lengths, int segments) {
  if (segments <= 0) return;
  clearSegments<<<segments, 128>>>(bins, starts, lengths);
}
// accesses proved: 0
