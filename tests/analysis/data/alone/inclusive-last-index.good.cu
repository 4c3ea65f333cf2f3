#include <cuda_runtime.h>
__global__ void mark(char* seen, int last) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last) seen[i] = 1;
}
void run(char* seen, int n) { if (n > 0) mark<<<(n + 255) / 256, 256>>>(seen, n - 1); }
// accesses proved: 0
