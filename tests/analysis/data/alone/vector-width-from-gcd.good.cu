#include <algorithm>
#include <cuda_runtime.h>
#include <numeric>

template <int Width> __global__ void scaleByFirst(const float *in, float *out, int columns) {
  __shared__ float factor;
  size_t row = size_t(blockIdx.x) * columns;
  if (threadIdx.x == 0) factor = 1.f / in[row];
  __syncthreads();
  for (int at = threadIdx.x; at < columns / Width; at += blockDim.x)
    for (int lane = 0; lane < Width; ++lane) out[row + at * Width + lane] = in[row + at * Width + lane] * factor;
}

void scaleRows(const float *in, float *out, int rows, int columns) {
  int width = std::gcd(4, columns);
  int threads = std::min(columns / width, 1024);
  switch (width) {
  case 4: scaleByFirst<4><<<rows, threads>>>(in, out, columns); break;
  case 2: scaleByFirst<2><<<rows, threads>>>(in, out, columns); break;
  default: scaleByFirst<1><<<rows, threads>>>(in, out, columns);
  }
}
// accesses proved: 6
