// An index within the size of a buffer proves nothing if the buffer is not there.
#include <cstdlib>

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }

int main() {
  int *freed = make(32), *fresh = make(32);
  cudaFree(freed);
  fill<<<1, 32>>>(freed);              // expect: invalid-pointer error
  fill<<<1, 32>>>(nullptr);            // expect: invalid-pointer error
  fill<<<1, 32>>>((int *)malloc(128)); // expect: invalid-pointer error
  fill<<<1, 32>>>(fresh);              // proved
}
