// A PyTorch extension, parsed without PyTorch.

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#define CHECK_INPUT(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous(), #x " is wrong: ", x.sizes())

template <typename scalar_t>
__global__ void scale(const scalar_t *__restrict__ in, scalar_t *out, float factor, int64_t count) {
  const int64_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count && in[at] > 0) {
    at::acc_type<scalar_t, true> sum = 0;
    sum += in[at] * factor + in[at] * in[at] - 1 / in[at];
    out[at] = in[at] < out[at] ? static_cast<scalar_t>(exp(sum)) : in[at];
    out[at] = max(in[at], out[at]);
    out[at] += 1;
    atomicAdd(out, in[at]);
  }
}

template <typename scalar_t>
__global__ void clear(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> rows) {
  if (threadIdx.x < rows.size(1))
    rows[blockIdx.x][threadIdx.x] = 0;
}

std::vector<torch::Tensor> forward(const torch::Tensor &input, c10::optional<at::Tensor> bias) {
  CHECK_INPUT(input);
  TORCH_CHECK(input.dim() == 2 && input.dtype() == torch::kFloat32 && input.device().is_cuda());
  AT_ASSERTM(input.type().is_cuda(), "not on the GPU");
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  auto output = torch::zeros({input.size(0), input.size(1)}, input.options().dtype(at::kFloat));
  auto spare = at::empty_like(input).view({-1, 4}).contiguous() * 2;
  cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  const int blocks = at::cuda::ATenCeilDiv(input.numel(), int64_t{256});

  AT_DISPATCH_FLOATING_TYPES_AND_HALF(input.scalar_type(), "scale", ([&] {
    scale<scalar_t><<<blocks, 256, 0, stream>>>(input.data_ptr<scalar_t>(),
                                                output.data_ptr<scalar_t>(), 2, input.numel());
  }));
  AT_DISPATCH_ALL_TYPES_AND2(at::kBFloat16, at::ScalarType::Bool, input.type(), "clear", [&] {
    clear<scalar_t><<<input.size(0), 1024>>>(
        output.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return {output, bias.has_value() ? bias.value() : spare};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("forward", &forward, py::arg("input"), py::arg("bias") = 0);
}
