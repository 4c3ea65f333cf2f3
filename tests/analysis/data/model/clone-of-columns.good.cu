#include <torch/extension.h>
__global__ void fill(float *out, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = 1;
}
torch::Tensor leftHalf() {
  torch::Tensor whole = torch::zeros({10, 200}, torch::dtype(torch::kFloat).device(torch::kCUDA));
  torch::Tensor out = whole.narrow(1, 0, 100).clone();
  TORCH_CHECK(out.is_contiguous());
  fill<<<(out.numel() + 255) / 256, 256>>>(out.data_ptr<float>(), out.numel());
  return out;
}
// accesses proved: 1
