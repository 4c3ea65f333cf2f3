#include <cstring>

struct alignas(16) Packed {
  short parts[8];
};

__device__ Packed unpack(int4 bits) {
  Packed packed;
  memcpy(&packed, &bits, sizeof packed);
  return packed;
}

// Each layer of the block stores the same weights again.
__global__ void stageWeights(const int4 *weights, short *out) {
  __shared__ Packed staged[32];
  staged[threadIdx.x] = unpack(weights[threadIdx.x]);
  __syncthreads();
  out[threadIdx.z * 32 + threadIdx.x] = staged[31 - threadIdx.x].parts[0];
}

__global__ void stageOwnWeights(const int4 *weights, short *out) {
  __shared__ Packed staged[32];
  staged[threadIdx.x] = unpack(weights[threadIdx.z * 32 + threadIdx.x]); // expect: overlapping-writes
  __syncthreads();
  out[threadIdx.z * 32 + threadIdx.x] = staged[31 - threadIdx.x].parts[0];
}

// Its caller decides only how many tiles there are.
__global__ void sumTiles(const float *in, float *out, int count) {
  __shared__ float tile[64];
  float sum = 0;
  for (int start = 0; start < count; start += 64) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // expect: shared-race warning
    __syncthreads();
    sum += tile[63 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

void launch(const int4 *weights, short *out, const float *in, float *sums, int count) {
  stageWeights<<<1, dim3(32, 1, 2)>>>(weights, out);
  stageOwnWeights<<<1, dim3(32, 1, 2)>>>(weights, out);
  sumTiles<<<1, 64>>>(in, sums, count);
}

// An index from memory may name any element, but nothing says that there are billions.
__global__ void gather(const unsigned *starts, const float *in, float *out) {
  out[threadIdx.x] = in[starts[0] + threadIdx.x];
}

void gatherFromSome(const unsigned *starts, float *out, float share) {
  float *in;
  cudaMalloc(&in, size_t(share * share) * sizeof(float));
  cudaMemset(in, 1, sizeof(float));
  gather<<<1, 256>>>(starts, in, out);
}

// However many blocks the command line asks for, each is too small for this.
__global__ void foldWarp(float *out) {
  extern __shared__ float lanes[];
  out[0] = lanes[16]; // expect: out-of-bounds
}

void foldWithBlocks(float *out, const float *settings) {
  const int asked = settings[0] > 0 ? int(settings[1]) : 64;
  foldWarp<<<asked < 1 ? asked : 1, 1, sizeof(float)>>>(out);
}

// A block a channel: the shared array fits the first argument, and the index the second.
__global__ void sumChannel(const float *in, float *sums, int batch, int channels) {
  __shared__ float part[256];
  const int channel = blockIdx.x;
  part[threadIdx.x] = 0;
  for (int item = 0; item < batch; ++item)
    part[threadIdx.x] += in[(item * channels + channel) * 256 + threadIdx.x];
  atomicAdd(&sums[channel], part[threadIdx.x]);
}

void sumChannels(const float *in, float *sums, int batch, int n) {
  sumChannel<<<n, 256>>>(in, sums, batch, n);
  sumChannel<<<256, n>>>(in, sums, batch, n); // expect: swapped-launch warning
}
