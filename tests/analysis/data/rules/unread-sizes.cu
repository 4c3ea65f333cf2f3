// The host works out its sizes in a way that is not modelled.
template <bool kWaits> __global__ void mirrorTiles(float *row, int width) {
  __shared__ float tile[128];
  for (int start = 0; start + 128 <= width; start += 128) {
    tile[threadIdx.x] = row[start + threadIdx.x]; // expect: shared-race warning
    if (kWaits)
      __syncthreads();
    row[start + threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();
  }
}
void mirror(float *row, float zoom) {
  const int width = zoom * 640.5f;
  mirrorTiles<false><<<1, 128>>>(row, width);
  mirrorTiles<true><<<1, 128>>>(row, width);
}
