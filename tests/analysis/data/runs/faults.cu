// Each kind of fault that a run sees.
#include <cstdlib>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)
// Indices go through a table, which only a run can read.
template <typename T> T *upload(int count, T (*valueAt)(int)) {
  T *host = new T[count], *device;
  for (int at = 0; at < count; ++at)
    host[at] = valueAt(at);
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}
int own(int at) { return at; }
int next(int at) { return at + 1; }
int half(int at) { return at / 2; }
int *table(int (*valueAt)(int), int count = 64) { return upload<int>(count, valueAt); }

__global__ void gather(int *out, const int *in, const int *from) {
  out[AT] = in[from[AT]]; // expect: out-of-bounds error
}
__global__ void scatter(int *out, const int *to) {
  out[to[AT]] = AT; // expect: overlapping-writes error
}
__global__ void inPlace(int *values, const int *from) {
  values[AT] = values[from[AT] % 64] + 1; // expect: global-race error
}
__global__ void noBarrier(int *out, const int *from) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x; // expect: shared-race error
  out[AT] = tile[from[AT]];
}
__global__ void halfFilled(int *out, const int *from) {
  __shared__ int tile[64];
  if (from[AT] < 32)
    tile[from[AT]] = 1;
  __syncthreads();
  out[AT] = tile[from[AT]]; // expect: uninitialized-read error
}
__global__ void twoBarriers(int *out, const int *side) {
  if (side[side[AT]] < 32) {
    __syncthreads(); // expect: divergent-barrier error
    out[AT] = 1;
  } else {
    out[AT] = 2;
    __syncthreads();
  }
}
__global__ void absentLane(int *out, const int *from) {
  if (from[from[AT]] >= 20)
    return;
  out[AT] = __shfl_down_sync(~0U, int(AT), 1); // expect: warp-mask error
}
__global__ void oddPair(int2 *out, const int *in, const int *from) {
  out[AT] = *reinterpret_cast<const int2 *>(in + from[AT] % 60); // expect: misaligned-access error
}
__global__ void countAll(int *count, const int *keys) {
  const unsigned chosen = __ballot_sync(~0U, keys[keys[AT]] % 2 == 0);
  if (threadIdx.x % 32 == 0)
    atomicAdd(count, 40 * __popc(chosen));
}
__global__ void touch(int *out) { out[0] = 1; }

int main() {
  gather<<<2, 32>>>(table(own), table(own), table(next));
  scatter<<<2, 32>>>(table(own), table(half));
  inPlace<<<2, 32>>>(table(own), table(next));
  noBarrier<<<1, 64>>>(table(own), table(half));
  halfFilled<<<1, 64>>>(table(own), table(own));
  twoBarriers<<<1, 64>>>(table(own), table(own));
  absentLane<<<1, 32>>>(table(own), table(own));
  oddPair<<<1, 32>>>(reinterpret_cast<int2 *>(table(own)), table(own), table(own));
  int *count = table(own), threads = 0;
  countAll<<<2, 32>>>(count, table(own));
  cudaMemcpy(&threads, count, sizeof threads, cudaMemcpyDeviceToHost);
  touch<<<1, threads>>>(count); // expect: block-too-large error
  return count[0];              // expect: invalid-pointer error
}
