// The program of the recording in tables/. Every index comes from a table that the host fills.
#include <cuda_runtime.h>
#include <vector>

__constant__ int shifts[4];
static __device__ int bias = 1;

namespace {
template <typename T> __global__ void shifted(T *out, const T *in) {
  out[threadIdx.x] = in[threadIdx.x + shifts[threadIdx.x % 4] + bias]; // observed: out-of-bounds
}
} // namespace

struct Links {
  int count;
  const int *targets;
};

static __global__ void scatter(int *out, Links links) {
  if (threadIdx.x < links.count)
    out[links.targets[threadIdx.x]] = threadIdx.x; // observed: overlapping-writes
}

template <typename Action> __global__ void forEach(int count, Action action) {
  if (threadIdx.x < count)
    action(threadIdx.x);
}

int *upload(const std::vector<int> &values) {
  int *copy;
  cudaMalloc(&copy, values.size() * sizeof(int));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice);
  return copy;
}

int main(int argc, char **) {
  std::vector<int> table;
  for (int at = 0; at < 30; ++at)
    table.push_back((at * at + argc) % 30);
  int *targets = upload(table);
  int *out = upload(std::vector<int>(30));
  cudaMemcpyToSymbol(shifts, table.data(), 4 * sizeof(int));
  shifted<<<1, 24>>>(out, targets);
  scatter<<<1, 32>>>(out, {30, targets});
  forEach<<<1, 32>>>(30, [=] __device__(int at) { out[at] = targets[targets[at]]; });
  forEach<<<1, 32>>>(30, [=] __device__(int at) {
    out[at] = out[targets[at]] + 1; // observed: global-race
  });
  return cudaDeviceSynchronize();
}
