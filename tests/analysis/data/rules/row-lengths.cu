// An index says how long a row is.
__global__ void oneTooMany(float *sums, const float *weights, int features) {
  float sum = 0;
  for (int at = threadIdx.x; at <= features; at += blockDim.x)
    sum += weights[blockIdx.x * features + at]; // expect: wrong-guard
  atomicAdd(&sums[blockIdx.x], sum);
}
void runOneTooMany(float *sums, const float *weights, int rows, int features) {
  oneTooMany<<<rows, 128>>>(sums, weights, features);
}

__global__ void guardsOnlyRead(float *rows, int span) {
  float value = 0;
  if (threadIdx.x < span) value = rows[blockIdx.x * span + threadIdx.x];
  rows[blockIdx.x * span + threadIdx.x] = 2 * value; // expect: missing-guard|wrong-guard
}
void runGuardsOnlyRead(float *rows, int count, int span) {
  guardsOnlyRead<<<count, (span + 31) / 32 * 32>>>(rows, span);
}

__global__ void padsRows(float *padded, const float *rows, int span) {
  float value = 0;
  if (threadIdx.x < span) value = rows[blockIdx.x * span + threadIdx.x];
  padded[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
void runPadsRows(float *padded, const float *rows, int count, int span) {
  padsRows<<<count, (span + 31) / 32 * 32>>>(padded, rows, span);
}

__global__ void slotForEachThread(int *slots) {
  slots[(blockIdx.x * gridDim.y + blockIdx.y) * 32 + threadIdx.x] = 0;
}
void runSlotForEachThread(int *slots, int rows, int columns) {
  slotForEachThread<<<dim3(rows, (columns + 31) / 32), 32>>>(slots);
}

// A copy of a table of offsets has its last entry too.
__global__ void copiesOffsets(int *table, const int *offsets, int count) {
  for (int at = threadIdx.x; at <= count; at += blockDim.x) table[at] = offsets[at];
}
void runCopiesOffsets(int *table, const int *offsets, int count) {
  copiesOffsets<<<1, 256>>>(table, offsets, count);
}
