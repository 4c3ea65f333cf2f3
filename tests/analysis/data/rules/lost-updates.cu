// An index from data may repeat where it is a bin, or where an atomic goes beside it.
#include <vector>
#define POSITION (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void countLetters(int *bins, const char *text, int count) {
  int at = POSITION;
  if (at < count) bins[(text[at] - 'a') / 4] += 1; // expect: overlapping-writes
}
void runCountLetters(int *bins, const char *text, int count) {
  countLetters<<<(count + 127) / 128, 128>>>(bins, text, count);
}

__global__ void sumGroups(float *sums, const int *groups, const float *values, int count) {
  int at = POSITION;
  if (at >= count) return;
  int group = groups[at];
  atomicAdd(&sums[2 * group], values[at]);
  sums[2 * group + 1] += 1; // expect: overlapping-writes
}
void runSumGroups(float *sums, const int *groups, const float *values, int count) {
  sumGroups<<<(count + 127) / 128, 128>>>(sums, groups, values, count);
}

// The table may well be a permutation.
__global__ void scatter(float *out, const int *order, const float *values, int count) {
  int at = POSITION;
  if (at < count) out[order[at]] += values[at];
}
void runScatter(float *out, const int *order, const float *values, int count) {
  scatter<<<(count + 127) / 128, 128>>>(out, order, values, count);
}

void copiesIntoReservedRoom(const int *order) {
  std::vector<int> host;
  host.reserve(1000);
  cudaMemcpy(host.data(), order, 1000 * sizeof(int), cudaMemcpyDeviceToHost);
  scatter<<<1, 32>>>(nullptr, order, nullptr, 0);
}

// How long the table is, which nothing else here mentions, is the caller's to get right.
__global__ void lookUp(float *out, const float *table, const int *keys, int count) {
  int key = keys[blockIdx.y];
  for (int at = POSITION; key >= 0 && at < count; at += gridDim.x * blockDim.x)
    out[blockIdx.y * count + at] = table[4 * at + 3] + table[key];
}
void runLookUp(float *out, const int *keys, int count, int queries, size_t entries) {
  float *table;
  cudaMalloc(&table, entries * sizeof(float));
  cudaMemset(table, 0, entries * sizeof(float));
  lookUp<<<dim3((count + 127) / 128, queries), 128>>>(out, table, keys, count);
}
