// Strides and accessors.
#include <torch/extension.h>

template <bool IsRight> __global__ void sumRows(const float *in, float *out, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int column = 0; column < columns; ++column)
      out[row] += in[row * (IsRight ? columns : rows) + column];
}
void strides(torch::Tensor x) {
  const int rows = x.size(0), columns = x.size(1);
  auto out = torch::zeros({rows}, x.options());
  sumRows<true><<<(rows + 63) / 64, 64>>>(x.data_ptr<float>(), out.data_ptr<float>(), rows, columns);  // proved
  sumRows<false><<<(rows + 63) / 64, 64>>>(x.data_ptr<float>(), out.data_ptr<float>(), rows, columns); // expect: wrong-guard warning
}

using Matrix = torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits>;
template <bool IsRight> __global__ void clear(Matrix x) {
  const int row = blockIdx.x, column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column < x.size(1))
    (IsRight ? x[row][column] : x[column][row]) = 0;
}
void accessors(torch::Tensor x) {
  const dim3 grid(x.size(0), (x.size(1) + 63) / 64);
  clear<true><<<grid, 64>>>(x.packed_accessor32<float, 2, torch::RestrictPtrTraits>());  // proved
  clear<false><<<grid, 64>>>(x.packed_accessor32<float, 2, torch::RestrictPtrTraits>()); // expect: wrong-guard warning
}

__global__ void stage(float *out, int isLabelled) {
  __shared__ float cache[64];
  cache[threadIdx.x * (isLabelled == 1 ? 1 : 0)] = 0;
  if (isLabelled == 2)
    cache[threadIdx.x + 1] = 0; // expect: out-of-bounds warning
}
void mode(torch::Tensor out, int isLabelled) { stage<<<1, 64>>>(out.data_ptr<float>(), isLabelled); }

template <int kLast> __global__ void lengths(Matrix points, float *out) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point < points.size(0))
    out[point] = points[point][0] + points[point][kLast];
}
void threeColumnsByContract(torch::Tensor x) {
  auto out = torch::zeros({x.size(0)}, x.options());
  lengths<2><<<(x.size(0) + 63) / 64, 64>>>(x.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), out.data_ptr<float>());
}
void threeColumnsByCheck(torch::Tensor x) {
  TORCH_CHECK(x.size(1) == 3);
  auto out = torch::zeros({x.size(0)}, x.options());
  lengths<3><<<(x.size(0) + 63) / 64, 64>>>(x.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), out.data_ptr<float>()); // expect: out-of-bounds error
}

__global__ void heights(Matrix points, float *out) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point < points.size(0))
    out[point] = points[point].data()[2];
}
void rowsByPointer(torch::Tensor x) {
  TORCH_CHECK(x.is_contiguous());
  auto out = torch::zeros({x.size(0)}, x.options());
  heights<<<(x.size(0) + 63) / 64, 64>>>(x.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), out.data_ptr<float>());
}
