// A statement that does not parse makes what it names unknown, and costs nothing else.
template <int Site> __global__ void fill(int *cells) { cells[threadIdx.x] = 1; }

void unrelated() {
  int *cells;
  cudaMalloc(&cells, 16 * sizeof(int));
  vendor::profiler().mark("fill");
  fill<0><<<1, 32>>>(cells); // expect: missing-guard
}

void mayChangeTheSize() {
  int *cells, count = 32;
  vendor::tuner().adjust(count);
  cudaMalloc(&cells, count * sizeof(int));
  fill<1><<<1, 32>>>(cells); // undecided: caller
}

#define LAUNCHER(name)                   \
  void name() {                          \
    vendor::profiler().mark(#name);      \
    int *cells;                          \
    cudaMalloc(&cells, 8 * sizeof(int)); \
    fill<2><<<1, 32>>>(cells);           \
  }
LAUNCHER(made) // expect: missing-guard
