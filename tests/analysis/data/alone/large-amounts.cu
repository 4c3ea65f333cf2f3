// Amounts of shared memory that only a caller's size could make wrong.
__global__ void stageRow(const float *cells, int length) {
  extern __shared__ float staged[];
  if (threadIdx.x < length)
    staged[threadIdx.x] = cells[threadIdx.x];
}
void growingRows(const float *cells, int rows) {
  for (int row = 1; row < rows; ++row)
    stageRow<<<1, min(256, row), row * sizeof(float)>>>(cells, row);
}
void allRows(const float *cells) {
  for (int row = 1; row < 20000; ++row)
    stageRow<<<1, min(256, row), row * sizeof(float)>>>(cells, row); // expect: invalid-launch error
}

__global__ void markEnd() {
  extern __shared__ char storage[];
  storage[100000 + threadIdx.x] = 0;
}
void withRoom(size_t bytes) { markEnd<<<1, 32, bytes>>>(); }
