// Two launches are one only if all that the kernel can read is the same.

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__constant__ int shift;
__global__ void shifted(int *cells) { cells[threadIdx.x + shift] = 1; }
__global__ void scaled(int *cells, float by) { cells[int(threadIdx.x * by)] = 1; } // expect: out-of-bounds error

static void shiftBy(int *cells, int by) {
  cudaMemcpyToSymbol(shift, &by, sizeof by);
  shifted<<<1, 32>>>(cells); // expect: missing-guard
}
static void scaleBy(int *cells, float by) {
  scaled<<<1, 32>>>(cells, by);
}

int main() {
  int *cells = make(32);
  shiftBy(cells, 0);
  shiftBy(cells, 1);
  scaleBy(cells, 1.0f);
  scaleBy(cells, 1.7f);
}
