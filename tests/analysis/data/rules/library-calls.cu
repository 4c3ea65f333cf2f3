#include <algorithm>
#include <curand_kernel.h>
#include <vector>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void seed(curandState *states) {
  curand_init(1, AT, 0, &states[AT]); // expect: missing-guard error
}
__global__ void wave(float *v) {
  float sine, cosine;
  sincosf(v[AT], &sine, &cosine);
  v[AT] = sine * cosine;
}
__global__ void idle() {}

int main() {
  curandState *states;
  float *v;
  cudaMalloc(&states, 100 * sizeof(curandState));
  cudaMalloc(&v, 128 * sizeof(float));
  seed<<<1, 128>>>(states);
  wave<<<4, dim3(32, 4)>>>(v); // expect: dimension-mismatch error

  std::vector<int> sizes{4096, 4096};
  std::fill(sizes.begin(), sizes.end(), 64);
  idle<<<1, sizes[0]>>>();
}
