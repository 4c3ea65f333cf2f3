#include <cstdlib>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clear(float *v, int n) {
  if (AT < n)
    v[AT] = 0;
}
__global__ void clearFrom(float *v, int first, int n) {
  if (first + AT < n)
    v[first + AT] = 0;
}
__global__ void clearPlane(float *v, int width, int height) {
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (AT < width && y < height)
    v[y * width + AT] = 0;
}

static float *allocate(int n) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  return v;
}
void oneBlock() { clear<<<1, 256>>>(allocate(1000), 1000); } // expect: uncovered-elements error
void withTail() {
  float *v = allocate(1000);
  clear<<<1000 / 256, 256>>>(v, 1000);
  clearFrom<<<1, 256>>>(v, 768, 1000);
}
void inChunks() {
  float *v = allocate(10000);
  for (int first = 0; first < 10000; first += 512)
    clearFrom<<<2, 256>>>(v, first, 10000);
}
void onlyTheLiveOnes() {
  const int capacity = 4096, live = 600;
  clear<<<(live + 255) / 256, 256>>>(allocate(capacity), capacity);
}
void flatGrid(float *v, int width, int height) {
  clearPlane<<<(width * height + 255) / 256, 256>>>(v, width, height); // expect: dimension-mismatch warning
}
void roundedDown(float *v, int n) { clear<<<n / 256, 256>>>(v, n); } // expect: uncovered-elements warning

__global__ void stride(float *v, int n) {
  for (int i = AT; i < n; i += gridDim.x * blockDim.x)
    v[i] = 0;
}
int main(int argc, char **argv) {
  int mode = 0;
  for (int at = 1; at < argc; ++at)
    if (argv[at][0] == 's')
      mode = 2;
  const int n = argc > 9 ? atoi(argv[9]) : 5000;
  if (mode == 2)
    stride<<<4, 64>>>(allocate(n), n);
}

__global__ void generous(float *v, int n) {
  if (AT > n)
    return;
  v[AT] = 0;
}
void roomToSpare() {
  const int n = 1024;
  generous<<<(n + 255) / 256, 256>>>(allocate(2 * n), n);
}

// The guard bounds a flat position, so it admits no thread past the end of a row.
__global__ void transposed(float *v, unsigned rows, unsigned columns) {
  const unsigned row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row * blockDim.x + threadIdx.x < rows * columns)
    v[threadIdx.x * rows + row] = 0;
}
void rowsInBlocks(float *v) { transposed<<<25, dim3(32, 4)>>>(v, 100, 32); }
void tooFewRows(float *v) {
  transposed<<<24, dim3(32, 4)>>>(v, 100, 32); // expect: uncovered-elements error
}

// Each block adds its second tile to its first.
__global__ void foldTiles(int *v, unsigned n) {
  const unsigned at = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (at + blockDim.x < n)
    v[at] += v[at + blockDim.x];
}
void folded(int *v) { foldTiles<<<8, 256>>>(v, 4096); }

// A slot for each thread, however many rounds it makes.
__global__ void countRounds(int *rounds, int n) {
  for (int i = AT; i < n; i += gridDim.x * blockDim.x)
    ++rounds[AT];
}
void slots(int *rounds) { countRounds<<<30, 256>>>(rounds, 1000000); }
