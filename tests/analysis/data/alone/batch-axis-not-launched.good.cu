#include <cuda_runtime.h>

__global__ void markNear(int *marks, const float *ranges, float limit, int batches, int points) {
  int batch = blockIdx.y;
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (batch >= batches || point >= points) return;
  marks[batch * points + point] = ranges[batch * points + point] < limit;
}

void markAll(int *marks, const float *ranges, float limit, int batches, int points) {
  if (batches <= 0 || batches > 65535 || points <= 0) return;
  dim3 grid((points + 127) / 128, batches);
  markNear<<<grid, 128>>>(marks, ranges, limit, batches, points);
}
// accesses proved: 0
