// That no buffer is huge limits only the sizes of those that a run allocates.
#include <cstdlib>

__global__ void touch(int *cells) {
  cells[threadIdx.x] = 1; // expect: missing-guard
}

int main(int argc, char **argv) {
  const int count = atoi(argv[1]);
  int *cells;
  cudaMalloc(&cells, count * sizeof(int));
  if (count > 100)
    cudaMalloc(&cells, (count - 15) * sizeof(int));
  touch<<<1, 8>>>(cells);
}
