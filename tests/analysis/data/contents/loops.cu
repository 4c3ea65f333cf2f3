// Variables that come round again, double or halve are followed for any number of rounds.
#include "make.h"

template <bool Waits> __global__ void pingPong(int *out, int rounds) {
  __shared__ int sides[2][64];
  int side = 0;
  sides[0][threadIdx.x] = 1;
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    sides[side ^ 1][threadIdx.x] = sides[side][63 - threadIdx.x]; // expect: shared-race
    side ^= 1;
    if (Waits)
      __syncthreads();
  }
  out[threadIdx.x] = sides[side][threadIdx.x];
}
__global__ void swapped(int *from, int *to, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    to[threadIdx.x] = from[0]; // expect: out-of-bounds|missing-guard
    __syncthreads();
    int *held = from;
    from = to;
    to = held;
  }
}
__global__ void partners(int *cells, int first) {
  for (int distance = first; distance > 0; distance >>= 1)
    atomicAdd(&cells[threadIdx.x ^ distance], 1); // expect: out-of-bounds|missing-guard
}

void waiting() { pingPong<true><<<1, 64>>>(input(64), 1000); } // proved
void racing() { pingPong<false><<<1, 64>>>(input(64), 1000); }
void unequal() { swapped<<<1, 64>>>(input(32), input(64), 100); }
void tooFar() { partners<<<1, 64>>>(input(64), 64); }
