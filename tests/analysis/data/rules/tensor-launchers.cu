// Launchers as tensor libraries write them: sizes in structs, checked against each other.
#include <algorithm>
#include <cassert>
#include <cstdint>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

enum Element { kFloat, kHalf };
struct Tensor {
  Element element;
  int64_t sides[3];
  size_t strides[3];
  float *data;
};
struct Format {
  size_t bytes;
};
static Format formats[40];
static int blocksFor(int64_t count) { return (count + 255) / 256; }

__global__ void negate(float *out, const float *in) {
  out[AT] = -in[AT]; // expect: missing-guard warning
}
void sameElements(Tensor *out, const Tensor *in) {
  assert(out->element == in->element);
  assert(in->element == kFloat);
  negate<<<blocksFor(in->sides[0]), 256>>>(out->data, in->data);
}

__global__ void square(float *v) {
  v[AT] *= v[AT]; // expect: missing-guard warning
}
void contiguous(Tensor *t) {
  assert(t->strides[1] == t->sides[0] * formats[t->element].bytes);
  assert(t->sides[2] == t->sides[1] * 3 + 7);
  square<<<blocksFor(t->sides[0] * t->sides[1] * t->sides[2]), 256>>>(t->data);
}

__global__ void gather(float *out, int64_t width, int64_t height, int64_t count, int64_t rowStride,
                       int64_t planeStride) {
  const int64_t at = AT;
  if (at > count)
    return;
  const int64_t plane = at / (width * height);
  const int64_t row = (at - plane * width * height) / width;
  out[plane * planeStride + row * rowStride + (at - plane * width * height - row * width)] = 0; // expect: wrong-guard warning
}
void strided(float *out, int64_t width, int64_t height, int64_t depth, int64_t rowStride,
             int64_t planeStride) {
  const int64_t count = width * height * depth;
  gather<<<blocksFor(count), 256>>>(out, width, height, count, rowStride, planeStride);
}

__global__ void column(float *total, const float *bias, int width) {
  const int at = AT;
  atomicAdd(total, bias[at - at / width * width]);
}
void remainderSpeltOut(float *total, const float *bias, int count, int width) {
  column<<<blocksFor(count), 256>>>(total, bias, width);
}

__global__ void fill(float *v) {
  v[AT] = 1; // expect: missing-guard warning
}
void smallBlocks(float *v, int count) { fill<<<blocksFor(count), std::min(count, 256)>>>(v); }

// Two elements a thread: the guard's count is not the grid's.
__global__ void strideOver(float *v, int count) {
  for (int at = AT; at < count; at += gridDim.x * blockDim.x)
    v[at] = 0;
}
__global__ void bothHalves(float *v, int count) {
  const int at = AT;
  const int other = at + gridDim.x * blockDim.x;
  if (at < count)
    v[at] = 0;
  if (other < count)
    v[other] = 0;
}
__global__ void vectors(float4 *v, int count) {
  if (AT < count)
    v[AT] = float4{}; // expect: wrong-guard warning
}
void halfGrid(float *v, int count) { strideOver<<<blocksFor(count / 2), 256>>>(v, count); }
void halfGridNoLoop(float *v, int count) { bothHalves<<<blocksFor((count + 1) / 2), 256>>>(v, count); }
void quarterGrid(float4 *v, int count) { vectors<<<blocksFor(count / 4), 256>>>(v, count); }

__global__ void byRow(float *v) { v[blockIdx.x * 32 + threadIdx.x] += 1; }
void planesIgnored(float *v, int rows, int planes) {
  byRow<<<dim3(rows, planes), 32>>>(v); // expect: dimension-mismatch warning
}
void gridPassedIn(float *v, dim3 grid) { byRow<<<grid, 32>>>(v); }

struct Share {
  float *data;
  int count;
};
__global__ void onShare(float *v, int count) {
  if (AT <= count)
    v[AT] = 0; // expect: wrong-guard warning
}
__global__ void onShareRight(float *v, int count) {
  if (AT < count)
    v[AT] = 0;
}
void eachDevice(Share *shares, int devices) {
  shares[0].data = nullptr;
  for (int device = 1; device < devices; ++device) {
    onShare<<<blocksFor(shares[device].count), 256>>>(shares[device].data, shares[device].count);
    onShareRight<<<blocksFor(shares[device].count), 256>>>(shares[device].data, shares[device].count);
  }
}

__global__ void clampNegative(float *v, int count) {
  if (AT < count && v[AT] < 0)
    v[AT] = 0;
}
void oneBlockOnly(float *v) { clampNegative<<<1, 256>>>(v, 1000); } // expect: uncovered-elements error

void byNames(float *v, int rows) {
  const dim3 blocks_dim(32), blocks_num(rows);
  byRow<<<blocks_dim, blocks_num>>>(v); // expect: swapped-launch warning
}

__global__ void tuned(float *v) {
  v[AT] = 2; // expect: missing-guard warning
}
void withLimit() {
  float *v;
  cudaMalloc(&v, 1000 * sizeof(float));
  int leastGrid, block;
  cudaOccupancyMaxPotentialBlockSize(&leastGrid, &block, tuned, 0, 256);
  tuned<<<(1000 + block - 1) / block, block>>>(v);
}

__global__ void shrinking(float *v) {
  v[AT + 1] = 0; // expect: missing-guard error
}
void lastRoundIsEmpty() {
  float *v;
  cudaMalloc(&v, 100 * 32 * sizeof(float));
  for (int done = 0; done <= 100; ++done)
    shrinking<<<100 - done, 32>>>(v); // expect: invalid-launch error
}

__global__ void unpackPiece(float *out) {
  for (int at = threadIdx.x; at < 256; at += 32)
    out[blockIdx.x * 256 + at] = 0;
}
void pieces(float *out, int count) { unpackPiece<<<count / 256, 32>>>(out); }
void piecesSwapped(float *out, int count) { unpackPiece<<<32, count / 256>>>(out); } // expect: swapped-launch warning

// A test of a coordinate against another size is no sign that `out` is padded.
__global__ void shifted(float *out, const float *in, int width, int shift) {
  const int column = AT % width;
  out[AT] = column >= shift ? in[column - shift] : 0; // expect: missing-guard warning
}
void shift(float *out, const float *in, int count, int width, int by) {
  shifted<<<blocksFor(count), 256>>>(out, in, width, by);
}

__global__ void numberLanes(int *out, int count) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  if (AT < count)
    out[AT] = lane;
}
void lanes(int *out) { numberLanes<<<1000 / 256, 256>>>(out, 1000); } // expect: uncovered-elements error
