// Correct launches that look like slips.

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void perRow(int *cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void tally(int *bins, int samples) {
  if (blockIdx.x * blockDim.x + threadIdx.x < samples)
    atomicAdd(&bins[threadIdx.x], 1);
}
__global__ void folded(int *cells, int length, int tiles) {
  const int at = blockIdx.x % tiles * blockDim.x + threadIdx.x;
  if (at < length)
    cells[blockIdx.x / tiles * length + at] = 1;
}
__global__ void ragged(int **lists, const int *lengths) {
  for (int round = 0; round < lengths[blockIdx.x]; ++round)
    lists[blockIdx.x][round * 64 + threadIdx.x] = 1;
}
__global__ void staged() {
  extern __shared__ int stage[];
  stage[threadIdx.x] = 1;
}

void run(int *cells, int **lists, int lines, int total, int bytes) {
  perRow<<<lines, total / lines>>>(cells);
  tally<<<8, 64>>>(make(256), 512);
  folded<<<3 * 2, 64>>>(cells, 100, 2);
  ragged<<<4, 64>>>(lists, cells);
  staged<<<1, 64, bytes>>>();
}
