#include <algorithm>
#include <cassert>
#include <cstdint>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void rows(float *v) { v[size_t(blockIdx.y) * 32 + threadIdx.x] = 0; }
__global__ void widenedLate(float *v, int stride) {
  const int64_t start = blockIdx.x * stride; // expect: narrow-index warning
  v[start] = 0;
}
__global__ void widenedFirst(float *v, int stride) { v[int64_t(blockIdx.x) * stride] = 0; }
__global__ void narrowed(float *v, int stride) {
  const int row = blockIdx.x;
  v[row * stride] = 0; // expect: narrow-index warning
}
__global__ void clear(float *v, int n) {
  if (AT < n)
    v[AT] = 0;
}
__global__ void clearWhole(float *v, int n) {
  if (AT < n)
    v[AT] = 0;
}

void unbounded(float *v, int n) { rows<<<dim3(1, n), 32>>>(v); } // expect: unbounded-grid warning
void clamped(float *v, int n) { rows<<<dim3(1, std::min(n, 65535)), 32>>>(v); }
void asserted(float *v, int n) {
  assert(n <= 65535);
  rows<<<dim3(1, n), 32>>>(v);
}
void products(float *v, int n, int stride, int64_t wideStride) {
  widenedLate<<<n, 1>>>(v, stride);
  widenedFirst<<<n, 1>>>(v, stride);
  narrowed<<<n, 1>>>(v, wideStride);
}
void smallOnly(float *v, int n) { clear<<<1, n>>>(v, n); } // expect: unchecked-precondition warning
void multiplesOnly(float *v, int n) { clear<<<n / 256, 256>>>(v, n); } // expect: uncovered-elements warning
void saysSo(float *v, int n) {
  assert(n % 256 == 0);
  clearWhole<<<n / 256, 256>>>(v, n);
}
