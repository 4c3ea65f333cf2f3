#include <cuda_runtime.h>

__global__ void dropWeak(float *hits, const int *found, int capacity, float least) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  int count = min(*found, capacity);
  if (at >= count) return;
  if (hits[at] < least) hits[at] = 0;
}

void filterHits(float *hits, const int *found, int capacity, float least) {
  if (capacity <= 0) return;
  dropWeak<<<(capacity + 255) / 256, 256>>>(hits, found, capacity, least);
}
// accesses proved: 0
