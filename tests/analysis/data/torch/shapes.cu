// A tensor's sizes, count, strides and storage are tied together.
#include <ATen/TensorUtils.h>
#include <torch/extension.h>

template <int Site> __global__ void flat(float *cells, int64_t count) {
  const int64_t at = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 0;
}
#define CLEAR(site, tensor, count) flat<site><<<((count) + 63) / 64, 64>>>((tensor).data_ptr<float>(), count)

void given(torch::Tensor x) {
  CLEAR(0, x, x.numel());              // proved
  CLEAR(1, x, x.size(0) * x.size(-1)); // proved
}
// Its rows may well be four long.
void unaskedAxis(torch::Tensor boxes) {
  CLEAR(5, boxes, boxes.size(0) * 4); // undecided: caller
}
void unrelated(torch::Tensor x, torch::Tensor y) {
  CLEAR(6, y, x.numel()); // undecided: caller
}
void checked(torch::Tensor x, torch::Tensor y, torch::Tensor z, const torch::Tensor &w) {
  TORCH_CHECK(x.sizes() == y.sizes());
  TORCH_CHECK_EQ(z.numel(), x.numel()) << "sizes differ";
  at::checkSize("checked", at::TensorArg(w, "w", 4), {3, 5});
  CLEAR(7, y, x.numel()); // proved
  CLEAR(8, z, x.numel()); // proved
  CLEAR(9, w, 16);        // expect: wrong-guard error
}
void views() {
  auto table = torch::zeros({4, 8}, torch::kCUDA);
  CLEAR(13, table.select(0, 3), 8);                               // proved
  CLEAR(14, table.narrow(0, 1, 3), 32);                           // expect: wrong-guard error
  CLEAR(15, table.slice(0, 1, 3).contiguous(), 16);               // proved
  CLEAR(16, table, table.t().size(0) * table.permute({1, 0}).stride(1) / 2); // proved
  auto wide = torch::zeros({8}, torch::kCUDA).expand({4, 8});
  CLEAR(17, wide, wide.numel()); // expect: wrong-guard error
}
void resized(torch::Tensor out) {
  out.resize_({10});
  CLEAR(18, out, 11); // expect: wrong-guard error
}
void optional(const c10::optional<torch::Tensor> &bias) {
  if (bias.has_value())
    CLEAR(19, bias.value(), bias->numel()); // proved
}

template <class T> __global__ void bytewise(T *cells, int64_t bytes) {
  const int64_t at = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (at < bytes / sizeof(T))
    cells[at] = 0;
}
void dispatched(torch::Tensor x) {
  const int64_t bytes = x.nbytes();
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "clear", [&] {
    bytewise<<<(x.numel() + 63) / 64, 64>>>(static_cast<scalar_t *>(x.data_ptr()), bytes); // proved
  });
}
void narrowType(torch::Tensor x) {
  auto halves = torch::empty({64}, x.options().dtype(torch::kHalf));
  flat<20><<<1, 64>>>(static_cast<float *>(halves.data_ptr()), 64); // expect: wrong-guard error
}
