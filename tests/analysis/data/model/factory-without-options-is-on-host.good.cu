#include <torch/extension.h>

__global__ void ramp(float* values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

torch::Tensor positions(torch::Tensor x) {
  auto out = torch::empty({1000}, x.options());
  ramp<<<4, 256>>>(out.data_ptr<float>(), 1000);
  return out;
}
// accesses proved: 1
