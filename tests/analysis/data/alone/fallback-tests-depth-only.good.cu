#include <algorithm>
#include <cstdint>

struct Array { int64_t extent[4]; void* data; };
struct Plus { __device__ float operator()(float a, float b) const { return a + b; } };

template <typename Op>
static __global__ void combineBoxed(const float* a, const float* b, float* c, int64_t n0, int64_t n1, int64_t n23, int64_t period) {
  const int64_t y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  if (y >= n1 || z >= n23) return;
  const int64_t base = (z * n1 + y) * n0;
  for (int64_t x = blockIdx.x * blockDim.x + threadIdx.x; x < n0; x += blockDim.x * gridDim.x)
    c[base + x] = Op()(a[base + x], b[x % period]);
}

template <typename Op>
static __global__ void combineFlat(const float* a, const float* b, float* c, int64_t n0, int64_t total, int64_t period) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < total) c[i] = Op()(a[i], b[i % n0 % period]);
}

template <typename Op>
static void combine(const Array* a, const Array* b, Array* c, cudaStream_t stream) {
  const int64_t n0 = c->extent[0], n1 = c->extent[1], n23 = c->extent[2] * c->extent[3];
  const unsigned budget = 128;
  const int64_t half = std::max<int64_t>(n0 / 2, 1);
  dim3 block;
  block.x = std::min<unsigned>(half, budget);
  block.y = std::min<unsigned>(n1, budget / block.x);
  block.z = std::min(std::min<unsigned>(n23, budget / block.x / block.y), 64u);
  const dim3 grid((half + block.x - 1) / block.x, (n1 + block.y - 1) / block.y, (n23 + block.z - 1) / block.z);
  const float *pa = (const float*)a->data, *pb = (const float*)b->data;
  if (grid.z > 65535 || grid.y > 65535) {
    const int64_t total = n0 * n1 * n23;
    combineFlat<Op><<<(total + budget - 1) / budget, budget, 0, stream>>>(pa, pb, (float*)c->data, n0, total, b->extent[0]);
  } else {
    combineBoxed<Op><<<grid, block, 0, stream>>>(pa, pb, (float*)c->data, n0, n1, n23, b->extent[0]);
  }
}

void addBroadcast(const Array* a, const Array* b, Array* c, cudaStream_t stream) { combine<Plus>(a, b, c, stream); }
// accesses proved: 0
