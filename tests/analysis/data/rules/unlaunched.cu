// Kernels that nothing launches answer only for what any launch would show.
__global__ void pastItsOwnArray(float *out) {
  __shared__ float tile[32];
  tile[32] = 1; // expect: out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

__global__ void readsNeighbourTooSoon(float *data, int count) {
  __shared__ float tile[257];
  if (threadIdx.x < count)
    tile[threadIdx.x] = data[threadIdx.x]; // expect: shared-race
  data[threadIdx.x] = tile[threadIdx.x + 1];
}

__global__ void reversesTooSoon(float *data) {
  extern __shared__ float row[];
  row[threadIdx.x] = data[threadIdx.x]; // expect: shared-race
  data[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}

__global__ void foldsTooSoon(float *data) {
  __shared__ float sums[1024];
  sums[threadIdx.x] = data[threadIdx.x]; // expect: shared-race
  if (threadIdx.x < blockDim.x / 2)
    data[threadIdx.x] = sums[threadIdx.x + blockDim.x / 2];
}

__global__ void racesOnlyInSmallBlocks(float *data) {
  __shared__ float parts[64];
  if (threadIdx.x < 2)
    parts[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = parts[blockDim.x < 32 ? 0 : 63];
}

__global__ void child(float *data) { data[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 16); }
__global__ void parent(float *data) {
  if (threadIdx.x == 0)
    child<<<1, blockDim.x>>>(data);
}

__global__ void meantForSmallBlocks(float *data) {
  __shared__ float tile[16];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void meantForOneThread(float *data) {
  __shared__ float total;
  total = data[blockIdx.x];
  data[blockIdx.x] += total;
}

__global__ void launched(float *data) { data[0] = 0; }
void launch(float *data) { launched<<<1, 1>>>(data); }
