#include <cuda_runtime.h>

template <int Threads> struct Folder {
  template <int Items> __device__ float fold(float (&items)[Items]) {
    float sum = 0;
    for (int i = 0; i < Items; ++i) sum += items[i];
    return sum / Threads;
  }
};

template <int Threads, int Items> __global__ void foldAll(float *out, int count) {
  int at = blockIdx.x * Threads + threadIdx.x;
  if (at >= count) return;
  float items[Items] = {1.f, 2.f};
  float sum = Folder<Threads>().fold<Items>(items);
  out[at] = sum;
}

int main() {
  int count = 1000;
  float *out;
  cudaMalloc(&out, count * sizeof(float));
  foldAll<256, 4><<<(count + 255) / 256, 256>>>(out, count);
  return cudaDeviceSynchronize();
}
// accesses proved: 2
