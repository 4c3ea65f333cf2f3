// Destructors, handlers and initialisers before `main` all run.
#include <cstdlib>

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void restored(int *cells) { cells[threadIdx.x] = 1; }
__global__ void caught(int *cells) { cells[threadIdx.x] = 1; }
__global__ void checked(int *cells) { cells[threadIdx.x] = 1; }
__global__ void early(int *cells) { cells[threadIdx.x] = 1; }
__global__ void retried(int *cells) { cells[threadIdx.x] = 1; }

struct Halving {
  int &width;
  explicit Halving(int &width) : width(width) { width /= 2; }
  ~Halving() { width *= 2; }
};
struct Fatal {
  ~Fatal() { abort(); }
};
static int lanes = 16;
static const bool isWidened = (lanes = 32);

int main(int argc, char **argv) {
  early<<<1, lanes>>>(make(16)); // expect: missing-guard error

  int width = 64;
  {
    const Halving halved(width);
    restored<<<1, width>>>(make(32)); // proved
  }
  restored<<<1, width>>>(make(32)); // expect: missing-guard error

  try {
    throw width;
  } catch (int) {
    caught<<<1, 33>>>(make(32)); // expect: missing-guard warning
  }

  const int asked = atoi(argv[1]);
  while (asked > 32)
    Fatal();
  checked<<<1, asked>>>(make(32)); // proved

  int *cells;
  if (cudaMalloc(&cells, 4096) != cudaSuccess)
    cudaMalloc(&cells, 64);
  retried<<<1, 32>>>(cells); // undecided: not modelled
}
