#include <torch/extension.h>

template <typename T> __global__ void twice(T *out, const T *in, int64_t count) {
  const int64_t at = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
  if (at < count)
    out[at] = in[at] + in[at];
}

template <typename T> __global__ void negate(T *out, const T *in) {
  const int64_t at = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
  out[at] = -in[at]; // expect: missing-guard warning
}

__global__ void clearWhole(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void clearRow(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

torch::Tensor forward(torch::Tensor in) {
  torch::Tensor out = torch::empty_like(in);
  const int64_t count = in.numel();
  AT_DISPATCH_FLOATING_TYPES(in.scalar_type(), "forward", [&] {
    twice<<<(count + 255) / 256, 256>>>(out.data_ptr<scalar_t>(), in.data_ptr<scalar_t>(), count);
    negate<<<(count + 255) / 256, 256>>>(out.data_ptr<scalar_t>(), in.data_ptr<scalar_t>());
  });
  return out;
}

void clear(torch::Tensor out) {
  TORCH_CHECK(out.numel() % 256 == 0, "whole blocks only");
  clearWhole<<<(out.numel() + 255) / 256, 256>>>(out.data_ptr<float>());
}

void clearRows(torch::Tensor out) {
  clearRow<<<out.size(0), out.size(1)>>>(out.data_ptr<float>()); // expect: block-too-large warning
}

// PyTorch has this only in a header that is not included here.
__device__ inline at::Half atomicAdd(at::Half *sum, at::Half) { return *sum; }
