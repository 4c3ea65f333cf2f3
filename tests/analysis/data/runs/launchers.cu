// A launcher is run on sizes and data that are made up. Only what needs no particular size counts.
#include <vector>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void markLast(int *cells, const int *places, int count) {
  if (AT < count)
    cells[places[AT]] = 1; // expect: out-of-bounds warning
}
void countedFromOne(int count) {
  std::vector<int> host(count);
  for (int at = 0; at < count; ++at)
    host[at] = count - at;
  int *places, *cells;
  cudaMalloc(&places, count * sizeof(int));
  cudaMalloc(&cells, count * sizeof(int));
  cudaMemcpy(places, host.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  markLast<<<(count + 255) / 256, 256>>>(cells, places, count);
}

// The two sizes may well be tied, and the caller's table may have no two equal entries.
__global__ void markSome(int *cells, const int *places, int count) {
  if (AT < count)
    cells[places[AT]] = AT;
}
void twoSizes(int count, int capacity) {
  std::vector<int> host(count);
  for (int at = 0; at < count; ++at)
    host[at] = count - 1 - at;
  int *places, *cells;
  cudaMalloc(&places, count * sizeof(int));
  cudaMalloc(&cells, capacity * sizeof(int));
  cudaMemcpy(places, host.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  markSome<<<(count + 255) / 256, 256>>>(cells, places, count);
}
__global__ void scaleSome(float *values, const int *places, int count) {
  if (AT < count)
    values[places[AT]] *= 2;
}
void callersTable(float *values, const int *places, int count) {
  scaleSome<<<(count + 255) / 256, 256>>>(values, places, count);
}

// A block takes its second row only where the grid is capped.
__global__ void normalise(float *values, int rows, int columns) {
  extern __shared__ float sums[];
  for (int first = 0; first < rows; first += gridDim.x)
    if (const int row = first + blockIdx.x; row < rows) {
      float *own = values + size_t(row) * columns;
      sums[threadIdx.x] = own[threadIdx.x]; // expect: shared-race warning
      __syncthreads();
      for (int left = blockDim.x; left != 1; left = (left + 1) >> 1) {
        if (threadIdx.x < left >> 1)
          sums[threadIdx.x] += sums[threadIdx.x + ((left + 1) >> 1)];
        __syncthreads();
      }
      own[threadIdx.x] /= sums[0];
    }
}
void cappedRows(float *values, int rows, int columns) {
  const int threads = min(columns, 512);
  normalise<<<min(rows, 65535), threads, threads * sizeof(float)>>>(values, rows, columns);
}

// Each member is garbage from a shuffle of its own.
struct Sums {
  float x, y, z;
};
__device__ Sums acrossWarp(Sums own) {
  own.x += __shfl_down_sync(0xffffffff, own.x, 1); // expect: warp-mask
  own.y += __shfl_down_sync(0xffffffff, own.y, 1);
  return own;
}
__global__ void total(Sums *out, const Sums *in) { out[blockIdx.x] = acrossWarp(in[blockIdx.x]); }
void oneLane(Sums *out, const Sums *in) { total<<<32, 1>>>(out, in); }

// The caller's axis is below 4, whatever the host makes of it.
__global__ void setAxis(int *out, const int *places, int axis) {
  int sides[4] = {};
  sides[axis] = places[AT];
  out[sides[0]] = 1;
}
void fromTheEnd(int *out, const int *places, int rank, int axis) { setAxis<<<1, 1>>>(out, places, rank + axis + 2); }
