#include <torch/extension.h>

__global__ void clearRows(float* x, int64_t cols) {
  for (int64_t col = threadIdx.x; col < cols; col += blockDim.x)
    x[blockIdx.x * cols + col] = 0;  // expect: missing-guard|out-of-bounds
}

void clear(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 1 || x.dim() == 2);
  TORCH_CHECK(x.is_contiguous() && x.numel() > 0);
  const int64_t rows = x.size(0);
  clearRows<<<rows, 128>>>(x.data_ptr<float>(), x.size(-1));
}
