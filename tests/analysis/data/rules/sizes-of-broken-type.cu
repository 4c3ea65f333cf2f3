// The sizes come from a library whose header is missing.
template <bool kWaits> __global__ void mirrorTiles(float *row, int width) {
  __shared__ float tile[128];
  for (int round = 0; round < width / 128; ++round) {
    const int start = round * 128;
    tile[threadIdx.x] = row[start + threadIdx.x]; // expect: shared-race warning
    if (kWaits)
      __syncthreads();
    row[start + threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();
  }
}
static unsigned width;
void mirror(float *row, vendor::Picture picture) {
  if (width != picture.width)
    width = picture.width;
  mirrorTiles<false><<<1, 128>>>(row, width);
  mirrorTiles<true><<<1, 128>>>(row, width);
}
