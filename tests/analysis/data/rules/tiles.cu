// Launchers with no allocation in sight, whose blocks each take a tile of rows.
template <int Rows, int Parts, bool IsGuarded>
__global__ void sumRows(const char *matrix, float *sums, int rows, int rowBytes) {
  const int first = blockIdx.x / Parts * Rows;
  const float2 *tile = reinterpret_cast<const float2 *>(matrix + first * rowBytes);
  float sum = 0;
  for (int row = 0; row < Rows; ++row) {
    if (!IsGuarded || first + row < rows)
      sum += tile[row * (rowBytes / sizeof(float2)) + threadIdx.x].x; // expect: missing-guard
  }
  atomicAdd(sums, sum);
}

void splitInParts(const char *matrix, float *sums, int rows, int rowBytes) {
  sumRows<16, 4, false><<<4 * ((rows + 15) / 16), 32>>>(matrix, sums, rows, rowBytes);
}

template <int Rows> __global__ void clearRows(float *out) {
  if (threadIdx.x < Rows)
    out[Rows * blockIdx.x + threadIdx.x] = 0; // expect: missing-guard|wrong-guard
}

template <int Rows> __global__ void clearRowsWithCare(float *out, int rows) {
  if (threadIdx.x < Rows && Rows * blockIdx.x + threadIdx.x < rows)
    out[Rows * blockIdx.x + threadIdx.x] = 0;
}

void chooseTile(float *out, int rows, int columns) {
  const int tile = columns == 1 ? 1 : 16;
  const int blocks = (rows + tile - 1) / tile;
  if (columns == 1) {
    clearRowsWithCare<1><<<blocks, 32>>>(out, rows);
  } else {
    clearRowsWithCare<16><<<blocks, 32>>>(out, rows);
    clearRows<16><<<blocks, 32>>>(out);
  }
}
