// Guards, loops and indices that contradict themselves, each beside its correct look-alike.
#include <algorithm>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void tilesUnguarded(float *v, int cols) {
  for (int first = 0; first < cols; first += blockDim.x)
    v[blockIdx.x * cols + first + threadIdx.x] = 0; // expect: missing-guard|wrong-guard warning
}
__global__ void wholeTiles(float *v, int cols) {
  for (int first = 0; first < cols; first += blockDim.x)
    v[blockIdx.x * cols + first + threadIdx.x] = 0;
}
void anyWidth(float *v, int rows, int cols) { tilesUnguarded<<<rows, std::min(cols, 256)>>>(v, cols); }
void widthByContract(float *v, int rows, int cols) { wholeTiles<<<rows, 256>>>(v, cols); }

__global__ void upToCount(float *v, int count) {
  for (int at = AT; at <= count; at += gridDim.x * blockDim.x)
    v[at] += 1; // expect: wrong-guard warning
}
__global__ void upToLast(float *v, int last) {
  for (int at = AT; at <= last; at += gridDim.x * blockDim.x)
    v[at] += 1;
}
__global__ void halfSpectrum(float *v, int size) {
  for (int at = AT; at <= size / 2; at += gridDim.x * blockDim.x)
    v[at] += 1;
}
__global__ void endApart(int *ends, const int *lengths, int count) {
  const int at = AT;
  if (at <= count)
    ends[at] = at == count ? 0 : lengths[at];
}
void inclusive(float *v, int *ends, const int *lengths, int n) {
  upToCount<<<8, 128>>>(v, n);
  upToLast<<<8, 128>>>(v, n);
  halfSpectrum<<<8, 128>>>(v, n);
  endApart<<<n / 128 + 1, 128>>>(ends, lengths, n);
}

__global__ void shortStride(float *total, const float *v, int n) {
  float sum = 0;
  for (int at = AT; at < n; at += blockDim.x) // expect: dimension-mismatch warning
    sum += v[at];
  total[AT] = sum;
}
__global__ void shortStrideOfWrites(float *v, int n) {
  for (int at = AT; at < n; at += blockDim.x) // expect: overlapping-writes warning
    v[at] += 1;
}
__global__ void longStride(float *v, int n) {
  for (int at = AT; at < n; at += 2 * gridDim.x * blockDim.x) // expect: uncovered-elements warning
    v[at] = 0;
}
__global__ void triangle(float *total, const float *v, int n) {
  float sum = 0;
  for (int other = AT; other < n; ++other)
    sum += v[other];
  total[AT] = sum;
}
void strides(float *total, float *v, int n) {
  shortStride<<<8, 128>>>(total, v, n);
  shortStrideOfWrites<<<8, 128>>>(v, n);
  longStride<<<8, 128>>>(v, n);
  triangle<<<8, 128>>>(total, v, n);
}

__global__ void otherSide(float *v, int n) {
  const int at = blockIdx.x * blockDim.y + threadIdx.x; // expect: dimension-mismatch warning
  if (at < n)
    v[at] = 0;
}
__global__ void warpToRow(float *v, int rows) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows)
    v[row * 32 + threadIdx.x] = 0;
}
void mixed(float *v, int n) {
  otherSide<<<(n + 127) / 128, 128>>>(v, n);
  warpToRow<<<(n + 3) / 4, dim3(32, 4)>>>(v, n);
}

__global__ void paint(float *v, int width, int height, int pitch) {
  const int x = AT, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    v[y * pitch + x] = 0;
}
void transposed(float *v, int width, int height, int pitch) {
  const dim3 grid((height + 15) / 16, (width + 15) / 16);
  paint<<<grid, dim3(16, 16)>>>(v, width, height, pitch); // expect: uncovered-elements warning
}
void squareOnly(float *v, int width, int height, int pitch) {
  if (width == height)
    paint<<<dim3((height + 15) / 16, (width + 15) / 16), dim3(16, 16)>>>(v, width, height, pitch);
}

__global__ void count(int *bins, const int *keys, int n) {
  if (AT < n)
    atomicAdd(&bins[keys[AT]], 1);
}
__global__ void inShares(float *v, int channels, int share) {
  const int channel = blockIdx.x * share + threadIdx.x;
  if (channel < channels)
    v[channel] = 0;
}
void byData(int *bins, const int *keys, int n) {
  count<<<n / 256, 256>>>(bins, keys, n); // expect: uncovered-elements warning
}
void sharePickedToFit(float *v, int channels) {
  int share = 160;
  while (channels % share != 0)
    --share;
  inShares<<<channels / share, 160>>>(v, channels, share);
}
struct Plan {
  int channels, share;
};
void shareOfPlan(float *v, const Plan &plan) {
  if (plan.share == 160)
    inShares<<<plan.channels / plan.share, 160>>>(v, plan.channels, plan.share);
}

int blocksFor(int count);
void gridFromElsewhere(float *v) { inShares<<<blocksFor(100000), 160>>>(v, 100000, 160); }

__global__ void signalRanks(int *flags, int ranks) {
  if (threadIdx.x < ranks)
    flags[threadIdx.x * gridDim.x + blockIdx.x] = 1;
}
void signal(int *flags, int count, int ranks) {
  signalRanks<<<(count + ranks - 1) / ranks, 1024>>>(flags, ranks);
}

__global__ void scaleColumns(float *v, int columns) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < columns)
    v[at] *= 2;
}
void sideFromTheCount(float *v, int columns) {
  const int side = columns < 128 ? columns : 128;
  scaleColumns<<<columns / side, side>>>(v, columns); // expect: uncovered-elements warning
}
