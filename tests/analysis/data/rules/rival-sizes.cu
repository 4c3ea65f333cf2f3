// The grid is rounded up from one size, and the guard tests another that the kernel is given.
#define POSITION (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void otherFactor(float *out, int rows, int inputs, int outputs) {
  int at = POSITION;
  if (at < rows * outputs) out[at] = at % inputs;
}
void runOtherFactor(float *out, int rows, int inputs, int outputs) {
  otherFactor<<<(rows * inputs + 127) / 128, 128>>>(out, rows, inputs, outputs); // expect: uncovered-elements
}

__global__ void unusedCount(float *out, int rays, int samples) {
  int at = POSITION;
  if (at < samples) out[at] = 0;
}
void runUnusedCount(float *out, int rays, int samples) {
  unusedCount<<<(rays + 127) / 128, 128>>>(out, rays, samples); // expect: uncovered-elements
}

__global__ void lostFactor(float *out, const float *in, int points, int terms) {
  int at = POSITION;
  if (at >= points) return; // expect: uncovered-elements
  out[at] = in[at % points] * (at / points) + in[at / terms];
}
void runLostFactor(float *out, const float *in, int points, int terms) {
  lostFactor<<<(points * terms + 127) / 128, 128>>>(out, in, points, terms);
}

__global__ void otherAxis(float *out, int width, int height) {
  int x = POSITION, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < width) out[y * width + x] = 0; // expect: uncovered-elements
}
void runOtherAxis(float *out) {
  int width = 100, height = 1000;
  otherAxis<<<dim3((width + 7) / 8, (height + 7) / 8), dim3(8, 8)>>>(out, width, height);
}

// Too many threads, of which each one that works loops over the other factor.
__global__ void loopsOverRest(float *out, int points, int terms) {
  int at = POSITION;
  if (at < points)
    for (int term = 0; term < terms; ++term) out[at * terms + term] = 0;
}
void runLoopsOverRest(float *out, int points, int terms) {
  loopsOverRest<<<(points * terms + 127) / 128, 128>>>(out, points, terms);
}

__global__ void twoArrays(float *large, float *small, int many, int few) {
  int at = POSITION;
  if (at < few) small[at] = 0;
  if (at < many) large[at] = 0;
}
void runTwoArrays(float *large, float *small, int many, int few) {
  twoArrays<<<(many + 127) / 128, 128>>>(large, small, many, few);
}

// The grid is made for the source, which callers keep the larger.
__global__ void shrink(float *out, const float *in, int from, int to) {
  int at = POSITION;
  if (at < to) out[at] = in[at * from / to];
}
void runShrink(float *out, const float *in, int from, int to) {
  shrink<<<(from + 127) / 128, 128>>>(out, in, from, to);
}
