#include <cuda_runtime.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>
#include <torch/headeronly/core/Dispatch.h>
#include <torch/headeronly/core/ScalarType.h>

template <typename T> __global__ void twice(const T *in, T *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  out[at] = in[at] + in[at];
}

torch::stable::Tensor run(const torch::stable::Tensor &in) {
  STD_TORCH_CHECK(in.is_contiguous());
  torch::stable::Tensor out = torch::stable::empty_like(in);
  int count = in.numel();
  THO_DISPATCH_SWITCH(in.scalar_type(), "twice", THO_DISPATCH_CASE(torch::headeronly::ScalarType::Float, [&] {
    twice<scalar_t><<<(count + 255) / 256, 256>>>(in.const_data_ptr<scalar_t>(), out.mutable_data_ptr<scalar_t>(), count);
  }));
  return out;
}
// accesses proved: 3
