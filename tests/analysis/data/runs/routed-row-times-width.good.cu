#include <cuda_bf16.h>
#include <algorithm>
#include <cstdint>

struct GateJob {
  const void* in;
  void* out;
  const int32_t* rowOfChoice;
  int32_t tokens, choices, width;
};

template <typename T>
struct GateParams {
  const T* in;
  T* out;
  const int32_t* rowOfChoice;
  int32_t tokens, choices, width;
  static GateParams from(const GateJob& j) { return {(const T*)j.in, (T*)j.out, j.rowOfChoice, j.tokens, j.choices, j.width}; }
};

template <typename Params>
__global__ void gateRows(Params p) {
  for (int token = blockIdx.z; token < p.tokens; token += gridDim.z)
    for (int choice = blockIdx.y; choice < p.choices; choice += gridDim.y) {
      const int64_t row = p.rowOfChoice[token * p.choices + choice];
      if (row == -1) continue;
      for (int h = blockIdx.x * blockDim.x + threadIdx.x; h < p.width / 2; h += blockDim.x * gridDim.x) {
        const auto at = row * p.width + h;
        const float value = p.in[at], gate = p.in[at + p.width / 2];
        p.out[row * (p.width / 2) + h] = value * gate / (1 + __expf(-gate));
      }
    }
}

void gate(const GateJob& job, cudaStream_t stream) {
  const dim3 grid((job.width / 2 + 255) / 256, job.choices, std::min(8192, job.tokens));
  gateRows<<<grid, 256, 0, stream>>>(GateParams<__nv_bfloat16>::from(job));
}

int main() {
  GateJob job{nullptr, nullptr, nullptr, 65536, 8, 5120};
  const size_t rows = size_t(job.tokens) * job.choices;
  int32_t* map;
  void* in;
  cudaMallocManaged(&map, rows * sizeof(int32_t));
  for (size_t r = 0; r < rows; ++r) map[r] = int32_t(r % job.choices * job.tokens + r / job.choices);
  cudaMalloc(&in, rows * job.width * 2);
  cudaMemset(in, 0, rows * job.width * 2);
  cudaMalloc(&job.out, rows * job.width);
  job.in = in;
  job.rowOfChoice = map;
  gate(job, nullptr);
  return cudaDeviceSynchronize() != cudaSuccess;
}
// accesses proved: 1
