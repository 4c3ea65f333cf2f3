// An index from memory is judged only at the values that the code itself admits.
#include "make.h"

template <int Last> __global__ void clamped(const int *values, int *bins) {
  atomicAdd(&bins[min(max(values[threadIdx.x], 0), Last)], 1); // expect: out-of-bounds warning
}
__global__ void rightlyClamped(const int *values, int *bins) {
  atomicAdd(&bins[min(max(values[threadIdx.x], 0), 15)], 1);
}
__global__ void letters(const signed char *text, int *bins) {
  atomicAdd(&bins[text[threadIdx.x]], 1); // expect: out-of-bounds warning
}
__global__ void parents(const int *parent, int *children, int *depths) {
  const int above = parent[threadIdx.x];
  if (above != -1)
    atomicAdd(&children[above], 1);
  atomicAdd(&depths[above], 1); // expect: out-of-bounds warning
}
__global__ void crowded(const int *bin, int *bins) {
  bins[bin[threadIdx.x]] += 1; // expect: overlapping-writes
}
__global__ void permuted(const int *place, int *cells) { cells[place[threadIdx.x]] += 1; }

void first() { clamped<16><<<1, 64>>>(input(64), input(16)); }
void second() { rightlyClamped<<<1, 64>>>(input(64), input(16)); }
void third() { letters<<<1, 64>>>(input<signed char>(64), input(256)); }
void fourth() { parents<<<1, 64>>>(input(64), input(64), input(64)); }
void fifth() { crowded<<<1, 64>>>(input(64), input(16)); }
void sixth() { permuted<<<1, 64>>>(input(64), input(64)); }
