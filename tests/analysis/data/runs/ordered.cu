// What orders threads, or makes their meeting harmless.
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

__global__ void sameValue(int *out, const int *to) { out[to[AT]] = 7; }
__global__ void atomically(int *out, const int *to) { atomicAdd(&out[to[AT]], 1); }
__global__ void barrier(int *out, const int *from) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[AT] = tile[from[AT]];
}
__global__ void inWarp(int *out, const int *from) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp();
  out[AT] = tile[from[AT]];
}
__global__ void visit(int *seen, const int *to) {
  if (seen[to[AT]] != -1)
    seen[to[AT]] = -1;
}
__global__ void locked(int *sums, int *lock, const int *to) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  sums[to[blockIdx.x]] += 1;
  __threadfence();
  atomicExch(lock, 0);
}
__global__ void append(int *list, int *length, const int *keys) {
  if (keys[keys[AT]] % 2 == 0)
    list[atomicAdd(length, 1)] = AT;
}

int main() {
  sameValue<<<2, 32>>>(table(own), table(half));
  atomically<<<2, 32>>>(table(own), table(half));
  barrier<<<1, 64>>>(table(own), table(half));
  inWarp<<<1, 32>>>(table(own), table(half));
  visit<<<2, 32>>>(table(own), table(half));
  locked<<<4, 32>>>(table(own), table(own), table(half));
  append<<<2, 32>>>(table(own, 32), table(own), table(own));
}
