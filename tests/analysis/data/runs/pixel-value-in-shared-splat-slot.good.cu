#include <cooperative_groups.h>
#include <cstdint>
namespace cg = cooperative_groups;

template <uint32_t Channels>
__global__ void blendTiles(uint32_t width, uint32_t height, uint32_t side, const int32_t* tileStart, const int32_t* splatOfEntry,
                           const float3* centre, const float* colour, bool lastIsDistance, float* image) {
  auto block = cg::this_thread_block();
  const uint32_t tile = blockIdx.y * gridDim.x + blockIdx.x, size = block.size(), rank = block.thread_rank();
  const uint32_t x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
  const bool inside = x < width && y < height;
  extern __shared__ int raw[];
  float3* centres = reinterpret_cast<float3*>(raw);
  float* colours = reinterpret_cast<float*>(&centres[size]);
  float sum[Channels] = {};
  const int32_t begin = tileStart[tile], end = tileStart[tile + 1];
  for (int32_t first = begin; first < end; first += size) {
    block.sync();
    if (first + int(rank) < end) {
      const int32_t splat = splatOfEntry[first + rank];
      centres[rank] = centre[splat];
      for (uint32_t k = 0; k < Channels; ++k) colours[rank * Channels + k] = colour[splat * Channels + k];
    }
    block.sync();
    for (int32_t t = 0; t < min(int(size), end - first); ++t) {
      const float distance = norm3df(centres[t].x - x, centres[t].y - y, centres[t].z);
      const float alpha = __expf(-distance);
      if (!inside || alpha < 1.0f / 255) continue;
      for (uint32_t k = 0; k < Channels; ++k) sum[k] += alpha * (lastIsDistance && k == Channels - 1 ? distance : colours[t * Channels + k]);
    }
  }
  if (inside)
    for (uint32_t k = 0; k < Channels; ++k) image[(size_t(y) * width + x) * Channels + k] = sum[k];
}

template <uint32_t Channels>
void blend(uint32_t width, uint32_t height, uint32_t side, const int32_t* tileStart, const int32_t* splatOfEntry, const float3* centre,
           const float* colour, bool lastIsDistance, float* image, cudaStream_t stream) {
  const dim3 tiles((width + side - 1) / side, (height + side - 1) / side);
  const size_t bytes = side * side * (sizeof(float3) + Channels * sizeof(float));
  blendTiles<Channels><<<tiles, dim3(side, side), bytes, stream>>>(width, height, side, tileStart, splatOfEntry, centre, colour, lastIsDistance, image);
}

template void blend<4>(uint32_t, uint32_t, uint32_t, const int32_t*, const int32_t*, const float3*, const float*, bool, float*, cudaStream_t);
// accesses proved: 8
