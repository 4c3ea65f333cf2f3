// A launcher answers for the sizes that it asks a tensor for, or makes one with.
#include <torch/extension.h>

template <int Site> __global__ void flat(float *cells, int64_t count) {
  const int64_t at = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 0;
}
#define CLEAR(site, tensor, count) flat<site><<<((count) + 63) / 64, 64>>>((tensor).data_ptr<float>(), count)

void pastTheCount(torch::Tensor x) {
  CLEAR(2, x, x.numel() + 1); // expect: wrong-guard warning
}
void ranked(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2);
  CLEAR(3, x, x.sizes()[0] * x.size(x.dim() - 1)); // proved
  CLEAR(4, x, x.size(0) * (x.size(1) + 1));           // expect: wrong-guard warning
}
void made(torch::Tensor x, int64_t rows) {
  auto table = torch::zeros({rows, 8}, x.options());
  auto twin = torch::empty_like(x);
  CLEAR(10, twin, x.numel());                 // proved
  CLEAR(11, table.view({-1, 4}), rows * 8);   // proved
  CLEAR(12, x.new_empty({rows}), rows + 1);   // expect: wrong-guard warning
}

// Two threads meet only in a launch of over 2^32 threads.
__global__ void paint(int *pixels, size_t count, int side) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count * side * side)
    pixels[at] += 1;
}
void paintAll(torch::Tensor faces, torch::Tensor pixels, int side) {
  const auto count = faces.size(0);
  paint<<<(count * side * side - 1) / 512 + 1, 512>>>(pixels.data_ptr<int>(), count, side);
}
