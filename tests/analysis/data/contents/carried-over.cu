// A run of the launcher carries tables, zeros and a kernel's results over to the next kernel.
#include "make.h"

template <int Site> __global__ void gather(const int *places, int *cells) {
  cells[places[threadIdx.x]] = 1; // expect: out-of-bounds
}
__global__ void count(int *places, int first) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  places[at] = first + at;
}
void elsewhere();

void cleared() { gather<0><<<1, 32>>>(zeros(32), zeros(1)); }
void refilledOutOfSight() {
  int *places = zeros(32), *cells = zeros(1);
  elsewhere();
  gather<1><<<1, 32>>>(places, cells); // undecided: read from memory
}
void refilledByGraph(cudaGraphExec_t graph) {
  int *places = zeros(32), *cells = zeros(1);
  cudaGraphLaunch(graph, nullptr);
  gather<2><<<1, 32>>>(places, cells); // undecided: read from memory
}
template <int First> void counted() {
  int *places = zeros(32), *cells = zeros(32);
  count<<<1, 32>>>(places, First);
  gather<3 + First><<<1, 32>>>(places, cells);
}
template void counted<1>();
void table() {
  const int entries[4] = {3, 0, 2, 1};
  int *places = zeros(4), *cells = zeros(4);
  cudaMemcpy(places, entries, sizeof entries, cudaMemcpyHostToDevice);
  gather<5><<<1, 4>>>(places, cells);
}
