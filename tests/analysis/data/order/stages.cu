// A launcher whose loop runs only at larger sizes.
#include <cuda_pipeline.h>

__global__ void sumTiles(const float4 *in, float *out, int tiles) {
  __shared__ float4 tile[64];
  for (int round = 0; round < tiles; ++round) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[round * 64 + threadIdx.x], sizeof(float4)); // expect: shared-race
    __pipeline_commit();
    __syncthreads();
    out[threadIdx.x] += tile[63 - threadIdx.x].y;
    __pipeline_wait_prior(0);
    __syncthreads();
  }
}

void launch(const float4 *in, float *out, int width) { sumTiles<<<1, 64>>>(in, out, width / 256); }
