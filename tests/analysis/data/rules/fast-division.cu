#include <cstdint>
#include <cstdlib>

struct Reciprocal {
  uint32_t multiplier, shift, divisor;
};

static Reciprocal byTest(uint32_t divisor) {
  uint32_t shift = 0;
  while (shift < 32 && (1U << shift) < divisor)
    ++shift;
  return {uint32_t((1ULL << 32) * ((1ULL << shift) - divisor) / divisor + 1), shift, divisor};
}

static Reciprocal byBreak(uint32_t divisor) {
  uint32_t shift;
  for (shift = 0; shift < 32; ++shift)
    if ((1U << shift) >= divisor)
      break;
  return {uint32_t((((1ULL << shift) - divisor) << 32) / divisor + 1), shift, divisor};
}

__device__ uint32_t divide(uint32_t n, Reciprocal by) {
  return (__umulhi(n, by.multiplier) + n) >> by.shift;
}

__global__ void scaleRows(float *cells, const float *scales, uint32_t count, Reciprocal width) {
  const uint32_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] *= scales[divide(at, width)];
}

__global__ void scaleByNextRow(float *cells, const float *scales, uint32_t count, Reciprocal width) {
  const uint32_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] *= scales[divide(at, width) + 1]; // expect: wrong-guard|out-of-bounds
}

// Without its last term the multiplier is too small, and the helper is no division.
__global__ void scaleRoughly(float *cells, const float *scales, uint32_t count, Reciprocal width) {
  const uint32_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] *= scales[at - divide(at, width) * width.divisor]; // expect: wrong-guard|out-of-bounds
}

int main(int, char **argv) {
  const uint32_t rows = atoi(argv[1]), width = atoi(argv[2]), count = rows * width;
  float *cells, *ofRow, *ofColumn;
  cudaMalloc(&cells, size_t(rows) * width * sizeof(float));
  cudaMalloc(&ofRow, rows * sizeof(float));
  cudaMalloc(&ofColumn, width * sizeof(float));
  const uint32_t blocks = (count + 255) / 256;
  scaleRows<<<blocks, 256>>>(cells, ofRow, count, byTest(width));  // proved
  scaleRows<<<blocks, 256>>>(cells, ofRow, count, byBreak(width)); // proved
  scaleByNextRow<<<blocks, 256>>>(cells, ofRow, count, byTest(width));
  Reciprocal rough = byTest(width);
  rough.multiplier = uint32_t((1ULL << 32) * ((1ULL << rough.shift) - width) / width);
  scaleRoughly<<<blocks, 256>>>(cells, ofColumn, count, rough);
}
