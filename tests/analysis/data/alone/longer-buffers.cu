// What says that a buffer goes on past the size that the grid is made from.
#include <cassert>

__global__ void rowPerWarp(float *table, int rows, int columns) {
  int warps = gridDim.x * blockDim.x / 32;
  for (int column = threadIdx.x % 32; column < columns; column += 32)
    for (int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; row < rows; row += warps)
      table[row * columns + column] = 0;
}
void clearRows(float *table, int rows, int columns) {
  rowPerWarp<<<(rows + 255) / 256, 256>>>(table, rows, columns);
}

__global__ void padded(float *table, int stride) {
  table[blockIdx.y * stride + blockIdx.x * 128 + threadIdx.x] = 0;
}
void clearPadded(float *table, int rows, int columns, int stride) {
  assert(stride % 128 == 0 && stride >= columns);
  padded<<<dim3((columns + 127) / 128, rows), 128>>>(table, stride);
}

__global__ void aligned(float *table, int stride) {
  table[blockIdx.y * stride + blockIdx.x * 128 + threadIdx.x] = 0; // expect: missing-guard
}
void clearAligned(float *table, int rows, int columns, int stride) {
  assert(stride % 4 == 0 && stride >= columns);
  aligned<<<dim3((columns + 127) / 128, rows), 128>>>(table, stride);
}

#ifdef __CUDA_ARCH__
constexpr int kTile = 128;
#else
constexpr int kTile = 256;
#endif
__global__ void wholeTiles(float *values) { values[blockIdx.x * 128 + threadIdx.x] = 0; }
void clearWholeTiles(float *values, const int *sides, int rank) {
  const int count = rank > 0 ? sides[rank - 1] : 1;
  if (count % kTile == 0)
    wholeTiles<<<(count + 127) / 128, 128>>>(values);
}

// The grid is that of a launch over the pairs, and the guard goes by the count.
__global__ void markRoots(int *roots, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    roots[at] = 0;
}
void findRoots(int *roots, int count) { markRoots<<<(count - 1 + 127) / 128, 128>>>(roots, count); }

// Whoever made the object worked the amount out from the block.
__global__ void sumRows(const int *cells, int *total) {
  extern __shared__ int partial[];
  const int own = threadIdx.y * blockDim.x + threadIdx.x;
  partial[own] = cells[own];
  __syncthreads();
  if (own == 0)
    *total = partial[cells[0] & 1];
}
struct Reducer {
  void sum(const int *cells, int *total) { sumRows<<<1, block, bytes>>>(cells, total); }
  dim3 block;
  unsigned bytes;
};
