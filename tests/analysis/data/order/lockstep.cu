// Only an AMD GPU can run this file, and there a warp's lanes keep step.
#include "zeros.cuh"
#include <amd_only.h>

__global__ void withinWarp(int *out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;
  const int other = tile[31 - threadIdx.x];
  out[threadIdx.x] = __builtin_amdgcn_readfirstlane(other) + other;
}

__global__ void acrossWarps(int *out) {
  __shared__ int tile[256];
  tile[threadIdx.x] = threadIdx.x; // expect: shared-race
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

int main() {
  withinWarp<<<1, 32>>>(zeros());
  acrossWarps<<<1, 256>>>(zeros());
}
