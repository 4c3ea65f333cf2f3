// A kernel that works a size off in chunks accepts any such size.
#include <torch/extension.h>

__global__ void keepEnd(float *state, const float *in, int length) {
  __shared__ float tile[128];
  const int chunks = (length + 127) / 128;
  for (int chunk = 0; chunk < chunks; ++chunk) {
    __syncthreads();
    tile[threadIdx.x] = chunk * 128 + threadIdx.x < length ? in[chunk * 128 + threadIdx.x] : 0;
  }
  __syncthreads();
  if (threadIdx.x == length - 1 - (chunks - 1) * 128)
    state[0] = tile[threadIdx.x + 1]; // expect: out-of-bounds|wrong-guard warning
}
void end(float *state, const float *in, int length) { keepEnd<<<1, 128>>>(state, in, length); }

// The array is as long as the longest row that callers have.
__global__ void keepAll(float *out, const float *in, int length) {
  __shared__ float row[512];
  for (int chunk = 0; chunk < (length + 127) / 128; ++chunk)
    if (chunk * 128 + threadIdx.x < length)
      row[chunk * 128 + threadIdx.x] = in[chunk * 128 + threadIdx.x];
  out[threadIdx.x] = row[threadIdx.x];
}
void all(float *out, const float *in, int length) { keepAll<<<1, 128>>>(out, in, length); }

__global__ void carry(float *out, float *state, int length, bool hasState) {
  const float first = state != nullptr ? state[0] : 0;
  const int chunks = (length + 1023) / 1024;
  for (int chunk = 0; chunk < chunks; ++chunk)
    out[chunk * 32 + threadIdx.x] = first;
  if (hasState && threadIdx.x == 0)
    state[2] = first;
  if (length > 2 && length - 2 - (chunks - 1) * 1024 < 0 && threadIdx.x == 0)
    state[1] = first; // expect: invalid-pointer warning
}
void run(float *out, const std::optional<at::Tensor> &state, int length, bool hasState) {
  carry<<<1, 32>>>(out, state.has_value() ? state->data_ptr<float>() : nullptr, length, hasState);
}
