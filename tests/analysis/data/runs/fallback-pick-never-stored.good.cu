#include <cuda_runtime.h>
#include <cstdint>

template <int Threads>
struct Draw {
  float weight[Threads];
  float running;
  int picked, lastUsable;
};

template <int Threads>
__device__ void scanChunk(uint32_t first, uint32_t count, float p, float target, Draw<Threads>* draw) {
  draw->weight[threadIdx.x] = p;
  __syncthreads();
  if (threadIdx.x == 0)
    for (uint32_t k = 0; k < Threads && first + k < count; ++k) {
      if (!(draw->weight[k] > 0)) continue;
      draw->lastUsable = first + k;
      draw->running += draw->weight[k];
      if (draw->running > target && draw->picked == count) draw->picked = first + k;
    }
  __syncthreads();
}

template <int Threads>
__global__ void drawToken(const float* probabilities, const float* uniform, int* token, uint32_t count) {
  extern __shared__ __align__(8) uint8_t raw[];
  auto& draw = reinterpret_cast<Draw<Threads>&>(raw);
  if (threadIdx.x == 0) {
    draw.picked = count;
    draw.running = 0;
    draw.lastUsable = 0;
  }
  __syncthreads();
  for (uint32_t first = 0; first < count; first += Threads) {
    const uint32_t i = first + threadIdx.x;
    scanChunk(first, count, i < count ? probabilities[size_t(blockIdx.x) * count + i] : 0.0f, uniform[blockIdx.x], &draw);
  }
  int result = draw.picked;
  if (result == count) result = draw.lastUsable;
  if (threadIdx.x == 0) token[blockIdx.x] = result;
}

cudaError_t drawTokens(const float* probabilities, const float* uniform, int* token, uint32_t batch, uint32_t count, cudaStream_t stream) {
  void* args[] = {&probabilities, &uniform, &token, &count};
  return cudaLaunchKernel((void*)drawToken<256>, dim3(batch), dim3(256), args, sizeof(Draw<256>), stream);
}
// accesses proved: 13
