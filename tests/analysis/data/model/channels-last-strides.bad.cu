#include <torch/extension.h>
__global__ void paint(float *image, int rowStride, int pixelStride) {
  image[threadIdx.x * 64 + blockIdx.y * rowStride + blockIdx.x * pixelStride] = threadIdx.x; // expect: out-of-bounds|missing-guard
}
torch::Tensor makeImage() {
  auto options = torch::dtype(torch::kFloat).device(torch::kCUDA);
  torch::Tensor image = torch::empty({1, 32, 8, 8}, options, torch::MemoryFormat::ChannelsLast);
  paint<<<dim3(8, 8), 32>>>(image.data_ptr<float>(), image.stride(2), image.stride(3));
  return image;
}
