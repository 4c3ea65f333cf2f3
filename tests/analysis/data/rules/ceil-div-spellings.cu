// With no allocation in sight, each spelling must be seen to round up from `n`.
#include <algorithm>
#include <cassert>
#include <cmath>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)
#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
constexpr int blocksFor(int n, int per) { return (n + per - 1) / per; }
static int branchy(int n, int per) { return n % per != 0 ? n / per + 1 : n / per; }

__global__ void a(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void b(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void c(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void d(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void e(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void f(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void g(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void h(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void i(float *v) { v[AT] = 0; } // expect: missing-guard warning
__global__ void fine(float *v) { v[AT] = 0; }

void macro(float *v, int n) { a<<<DIV_UP(n, 256), 256>>>(v); }
void helper(float *v, int n) { b<<<blocksFor(n, 128), 128>>>(v); }
void lessOne(float *v, size_t n) { c<<<1 + (n - 1) / 64, 64>>>(v); }
void remainder(float *v, int n) { d<<<n / 256 + (n % 256 != 0), 256>>>(v); }
void real(float *v, int n) { e<<<std::ceil(n / 256.0), 256>>>(v); }
void shift(float *v, unsigned n) { f<<<(n + 255) >> 8, 256>>>(v); }
void branch(float *v, int n) { g<<<branchy(n, 32), 32>>>(v); }
void passedBlock(float *v, int n, int threads) { h<<<(n + threads - 1) / threads, threads>>>(v); }
void atLeastOne(float *v, int n) { i<<<std::max(1, (n + 511) / 512), 512>>>(v); }

void asserted(float *v, int n) {
  assert(n % 256 == 0);
  fine<<<DIV_UP(n, 256), 256>>>(v);
}
void multiple(float *v, int rows) { fine<<<DIV_UP(rows * 256, 256), 256>>>(v); }
void floored(float *v, int n) { fine<<<n / 256, 256>>>(v); }

// An image has `width + height - 1` diagonals, and the two ones are gathered into a two.
__global__ void diagonals(float *v, int count) {
  if (AT < count)
    v[AT] = 0;
}
void gathered(float *v, int width, int height, int per) {
  diagonals<<<(width + height + per - 2) / per, per>>>(v, width + height - 1);
}
