#include <torch/extension.h>

__global__ void gatherHeads(float* out, const float* value, int64_t perToken) {
  out[blockIdx.x * 64 + threadIdx.x] = value[blockIdx.x * perToken + threadIdx.x];
}

torch::Tensor values(torch::Tensor x) {
  auto packed = torch::zeros({10, 192}, x.options());
  auto value = packed.slice(1, 128, 192).view({10, 4, 16});
  auto out = torch::empty({10, 64}, x.options());
  gatherHeads<<<10, 64>>>(out.data_ptr<float>(), value.data_ptr<float>(), packed.stride(0));
  return out;
}
// accesses proved: 2
