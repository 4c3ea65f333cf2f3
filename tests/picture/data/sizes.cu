#include <cassert>
#include <cstdlib>

template <typename T> __global__ void fill(T *out, int n) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < n; at += blockDim.x * gridDim.x)
    out[at] = 1;
}

template <typename T> void launchFill(T *out, int n) { fill<<<2, 64>>>(out, n); }

__global__ void gather(float *out, const float *in, const int *where) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = in[where[at]];
}

__global__ void shade(float *image, int width, int height, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * pitch + x] = 0;
}

void launchShade(float *image, int width, int height, int pitch, int side) {
  assert(pitch >= width);
  shade<<<dim3((width + side - 1) / side, (height + side - 1) / side),
          dim3(side, side)>>>(image, width, height, pitch);
}

__global__ void elsewhere(float *out);
void launchElsewhere(float *out) { elsewhere<<<1, 1>>>(out); }

int main(int argc, char **argv) {
  int count = argc > 1 ? atoi(argv[1]) : 512;
  if (count > 1000000)
    return 1;
  const int threads = 256;
  int blocks = (count + threads - 1) / threads;
  float *out, *in;
  int *where;
  cudaMalloc(&out, count * sizeof(float));
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&where, count * sizeof(int));
  launchFill(out, count);
  launchFill(where, 100);
  gather<<<blocks, threads>>>(out, in, where);
}
