#include <cuda_runtime.h>

__global__ void window(float* frame, const float* samples) { frame[threadIdx.x] = 0.5f * samples[threadIdx.x]; }

struct Reader {
  const float* signal;
  size_t position = 0;
  const float* advance(size_t hop) {
    const float* start = signal + position;
    position += hop;
    return start;
  }
};

int main() {
  float *signal, *frames;
  cudaMalloc(&signal, 4096 * sizeof(float));
  cudaMemset(signal, 0, 4096 * sizeof(float));
  cudaMalloc(&frames, 2 * 256 * sizeof(float));
  Reader reader{signal};
  for (int frame = 0; frame < 2; ++frame) window<<<1, 256>>>(frames + 256 * frame, reader.advance(128));
  return cudaDeviceSynchronize();
}
// accesses proved: 2
