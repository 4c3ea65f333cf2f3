#include <torch/extension.h>

__global__ void step(float *state) { state[threadIdx.x] += 1; }

void inPlace(torch::Tensor before, torch::Tensor after) {
  TORCH_CHECK(before.data_ptr() == after.data_ptr());
  step<<<1, 2048>>>(after.data_ptr<float>()); // expect: block-too-large
}
