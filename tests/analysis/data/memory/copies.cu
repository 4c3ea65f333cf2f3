// A copy or a memset stays within both its buffers.
#include "../contents/make.h"

#include <algorithm>
#include <typeinfo>

__global__ void step(int *) {}
__constant__ int table[8];

void plain(int count) {
  int host[10], *cells = input(count);
  cudaMemset(cells, 0, (count + 1) * sizeof(int));                   // expect: copy-overrun warning
  cudaMemcpy(host, table, 11 * sizeof(int), cudaMemcpyDeviceToHost); // expect: copy-overrun error
  cudaMemcpyToSymbol(table, host, 8 * sizeof(int), sizeof(int));     // expect: copy-overrun error
  step<<<1, 1>>>(cells);
}
void inChunks(const int *host) {
  int *cells = input(1001);
  for (int first = 0; first < 1001; first += 100) {
    cudaMemcpyAsync(cells + first, host, 400, cudaMemcpyHostToDevice); // expect: copy-overrun error
    cudaMemcpyAsync(cells + first, host, std::min(100, 1001 - first) * 4, cudaMemcpyHostToDevice);
  }
  step<<<1, 1>>>(cells);
}
void inRows(const int *host) {
  int *cells = input(8 * 16);
  cudaMemcpy2D(cells, 64, host, 64, 64, 8, cudaMemcpyHostToDevice);
  cudaMemcpy2D(cells, 68, host, 64, 64, 8, cudaMemcpyHostToDevice); // expect: copy-overrun error
  step<<<1, 1>>>(cells);
}
void byContract(int capacity, int used) {
  int *cells = input(capacity);
  cudaMemset(cells, 0, used * sizeof(int));
  step<<<1, 1>>>(cells);
}
template <typename T> void byType() {
  int *cells = input(sizeof(T));
  if (typeid(T) == typeid(double))
    cudaMemset(cells, 0, 8 * sizeof(int));
  step<<<1, 1>>>(cells);
}
template void byType<float>();
