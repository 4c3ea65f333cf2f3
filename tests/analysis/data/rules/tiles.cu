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

// With one tile only, the block's width happens to equal the tile's height; x still counts columns.
__global__ void clearTile(float *out, int rows) {
  const int row = blockIdx.x * 32 + threadIdx.y;
  if (row < rows)
    out[row * 32 + threadIdx.x] = 0;
}

void fewRows(float *out, int rows) {
  if (rows <= 32)
    clearTile<<<(rows + 31) / 32, dim3(32, 32)>>>(out, rows);
}

struct Tensor {
  float *data;
  int rows;
};

__global__ void sumPadded(const float *mask, float *sum) {
  atomicAdd(sum, mask[blockIdx.x * 16 + threadIdx.x]);
}

void checksPadding(const Tensor *mask, float *sum, int rows) {
  if (mask->rows >= (rows + 15) / 16 * 16)
    sumPadded<<<(rows + 15) / 16, 16>>>(mask->data, sum);
}

// Its one caller in sight is right, but others get it by pointer.
__global__ void clearAll(float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: missing-guard warning
}

static void clear(float *out, int count) { clearAll<<<(count + 255) / 256, 256>>>(out); }
void clearPage(float *out) { clear(out, 1024); }
auto clearer() { return clear; }

// Filling one member array leaves the sizes beside it known.
struct Model {
  int width;
  size_t sizes[40];
  float *weights;
};

__global__ void clearWeights(float *weights) { weights[threadIdx.x] = 0; }

void buildModel() {
  Model model;
  model.width = 64;
  cudaMalloc(&model.weights, model.width * sizeof(float));
  for (int layer = 0; layer < 40; ++layer)
    model.sizes[layer] = layer;
  clearWeights<<<1, model.width>>>(model.weights); // proved
}
