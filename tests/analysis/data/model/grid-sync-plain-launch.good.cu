#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void mirror(float *stage, float *out) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  stage[at] = at;
  cg::this_grid().sync();
  out[at] = stage[1023 - at];
}
int main() { float *stage, *out; cudaMalloc(&stage, 4096); cudaMalloc(&out, 4096); void *arguments[] = {&stage, &out}; cudaLaunchCooperativeKernel((void *)mirror, 8, 128, arguments); }
// accesses proved: 3
