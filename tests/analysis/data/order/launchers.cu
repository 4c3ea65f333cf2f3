// With no main, and with the per-thread default stream.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "zeros.cuh"

__global__ void fill(int *out, int count) {
  if (AT < count)
    out[AT] = 1;
}

void callersStreams(int *data, int count, cudaStream_t first, cudaStream_t second) {
  fill<<<(count + 63) / 64, 64, 0, first>>>(data, count);
  fill<<<(count + 63) / 64, 64, 0, second>>>(data, count);
}

void callersOffsets(int *data, int count, int here, int there) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill<<<(count + 63) / 64, 64, 0, first>>>(data + here, count);
  fill<<<(count + 63) / 64, 64, 0, second>>>(data + there, count);
}

void ownStream(int *data, int count) {
  cudaStream_t own;
  cudaStreamCreate(&own);
  cudaMemsetAsync(data, 0, count * sizeof(int));
  fill<<<(count + 63) / 64, 64, 0, own>>>(data, count); // expect: stream-race warning
}
