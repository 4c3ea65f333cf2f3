#include <torch/extension.h>
__global__ void fill(torch::PackedTensorAccessor32<float, 2> out) { out[blockIdx.x][threadIdx.x] = 1; }
torch::Tensor turned() {
  torch::Tensor out = torch::empty({64, 8}, torch::dtype(torch::kFloat).device(torch::kCUDA));
  out.swapaxes_(0, 1);
  fill<<<8, 64>>>(out.packed_accessor32<float, 2>());
  return out;
}
// accesses proved: 1
