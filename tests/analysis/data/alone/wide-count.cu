#include <torch/extension.h>

__global__ void narrow(float *v, int hidden) {
  const int token = blockIdx.x;
  for (int at = threadIdx.x; at < hidden; at += blockDim.x)
    v[token * hidden + at] = 0; // expect: index-overflow warning
}
__global__ void wide(float *v, int hidden) {
  const int64_t token = blockIdx.x;
  for (int at = threadIdx.x; at < hidden; at += blockDim.x)
    v[token * hidden + at] = 0;
}
void run(torch::Tensor v) {
  const int hidden = v.size(-1);
  const int tokens = v.numel() / hidden;
  narrow<<<tokens, 256>>>(v.data_ptr<float>(), hidden);
  wide<<<tokens, 256>>>(v.data_ptr<float>(), hidden);
}
