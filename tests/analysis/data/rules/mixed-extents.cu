__global__ void skipsRows(float *out, int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.y; // expect: dimension-mismatch
  out[row * 32 + threadIdx.x] = width;
}
void runSkipsRows(float *out, int rows) { skipsRows<<<rows / 4, dim3(32, 4)>>>(out, 32); }

__global__ void tilesOfSeveralRounds(float *out) {
  int row = blockIdx.x * blockDim.x + threadIdx.y;
  for (int step = 0; step < 32; step += 4) out[(row + step) * 32 + threadIdx.x] = 0;
}
void runTiles(float *out, int rows) { tilesOfSeveralRounds<<<rows / 32, dim3(32, 4)>>>(out); }

__global__ void readsWrongRows(float *out, const float *in) {
  int from = blockIdx.x * blockDim.y + blockIdx.y; // expect: dimension-mismatch
  out[(blockIdx.y * gridDim.x + blockIdx.x) * 64 + threadIdx.x] = in[from * 64 + threadIdx.x];
}
void runReadsWrongRows(float *out, const float *in, int tokens) {
  readsWrongRows<<<dim3(tokens, 3), 64>>>(out, in);
}

__global__ void strides(float *out, int count) {
  for (int at = threadIdx.x; at < count; at += blockDim.x) out[blockIdx.x * count + at] = 0;
}
void capsTooHigh(float *out, int rows, int count) {
  strides<<<rows, min(count, 2048)>>>(out, count); // expect: block-too-large
}
void picksTooMany(float *out, int rows, int count) {
  strides<<<rows, count < 128 ? 32 : 2048>>>(out, count); // expect: block-too-large
}
void swapsFixedBlock(float *out, int batch, int length, int count) {
  int grid = batch * length;
  strides<<<1024, grid>>>(out, count); // expect: swapped-launch
}

// Whoever set the members up has left the axis at 1 that the kernel does not read.
struct Shape {
  dim3 blocks;
  int threads;
};
extern Shape shape;
__global__ void kick(float *speeds, int count) {
  int at = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (at < count && speeds[at] > 0) speeds[at] += 1;
}
void runKick(float *speeds, int count) { kick<<<shape.blocks, shape.threads>>>(speeds, count); }
