// A proof covers every input that the host lets through.
#include <cstdlib>

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void guarded(int *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 1;
}
__global__ void rows(int *cells, int height, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < height)
    for (int column = 0; column < width; ++column)
      cells[row * width + column] = 1;
}
__global__ void perBlock(int *cells) { cells[blockIdx.x] = 1; }
__global__ void last(int *cells, int count) { cells[count - 1] = 1; }
__global__ void strided(int *cells, int count, int stride) {
  for (int at = threadIdx.x; at < count; at += stride)
    if (cells[at] != 0) // expect: index-overflow error
      __trap();
}

int main(int, char **argv) {
  const int count = atoi(argv[1]), width = atoi(argv[2]);
  guarded<<<(count + 99) / 100, 100>>>(make(count), count);              // proved
  rows<<<(count + 63) / 64, 64>>>(make(count * width), count, width);    // proved
  perBlock<<<(count + 63) / 64, 1>>>(make(1024));                        // undecided: 65,535
  last<<<1, 1>>>(make(count), count);                                    // undecided: 65,535
  strided<<<1, 32>>>(make(2'000'000'000), 2'000'000'000, 1'500'000'000); // undecided: wrap
}
