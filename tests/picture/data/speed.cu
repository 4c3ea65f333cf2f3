// A line that must draw a note says so: `// RULE: part of the message; part of the help`.
// Every other line must stay silent.

#define COLUMN (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void rowEach(float *out, const float *a, int width, int height) {
  if (COLUMN >= height) return;
  float sum = 0;
  for (int k = 0; k < width; ++k)
    sum += a[COLUMN * width + k]; // uncoalesced-access: 32 sectors of 'a' for bytes that fit in 4
  out[COLUMN] = sum;
}

__global__ void columnEach(float *out, const float *a, int width, int height) {
  if (COLUMN >= width) return;
  float sum = 0;
  for (int row = 0; row < height; ++row)
    sum += a[row * width + COLUMN];
  out[COLUMN] = sum;
}

__global__ void transposed(float *out, const float *in) {
  out[COLUMN * 512 + ROW] = // uncoalesced-access: writes 16 sectors of 'out'
      in[ROW * 512 + COLUMN];
}

__global__ void everySecond(float *out, const float *in) {
  out[COLUMN] = in[2 * COLUMN]; // uncoalesced-access: 8 sectors of 'in' for bytes that fit in 4
}

struct Body { float x, y, z, mass; };

__global__ void oneMember(float *out, const Body *bodies) {
  out[COLUMN] = bodies[COLUMN].mass; // uncoalesced-access: 16 sectors of 'bodies'
}

__global__ void allMembers(float *out, const Body *b) {
  out[COLUMN] = b[COLUMN].x + b[COLUMN].y + b[COLUMN].z + b[COLUMN].mass;
}

__global__ void channels(float *image) {
  for (int channel = 0; channel < 3; ++channel)
    image[COLUMN * 3 + channel] *= 2;
}

__global__ void quietLoads(float4 *out, const float4 *in, const float *scale, const int *where) {
  float4 value = in[COLUMN];
  value.x = scale[0] + scale[blockIdx.x] + scale[threadIdx.x / 8] + scale[where[COLUMN]];
  out[COLUMN] = value;
}

__global__ void smallBlocks(float *out, const float *in) {
  out[ROW * 512 + COLUMN] = in[ROW * 1024 + COLUMN + 1] + in[ROW * 1024];
}

__global__ void strideIsPassed(float *x, int count, int stride) {
  if (COLUMN < count) x[COLUMN * stride] = 0;
}

template <typename T, int Side, int Pitch> __device__ T turn(T value) {
  __shared__ T tile[Side][Pitch];
  tile[threadIdx.y][threadIdx.x] = value;
  __syncthreads();
  return tile[threadIdx.x][threadIdx.y];
}

__global__ void paddedTile(float *io) { io[ROW * 512 + COLUMN] = turn<float, 32, 33>(ROW); }
__global__ void paddedSmallTile(float *io) { io[ROW * 512 + COLUMN] = turn<float, 16, 17>(ROW); }
__global__ void paddedDoubles(float *io) { io[ROW * 512 + COLUMN] = turn<double, 32, 33>(ROW); }

__global__ void unpadded(float *io) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = ROW;
  __syncthreads();
  io[ROW * 512 + COLUMN] = tile[threadIdx.x][threadIdx.y]; // bank-conflict: 32-way; 32 to 33
}

__global__ void unpaddedByHand(float *io) {
  __shared__ float tile[16 * 16];
  tile[threadIdx.y * 16 + threadIdx.x] = ROW;
  __syncthreads();
  io[ROW * 512 + COLUMN] = tile[threadIdx.x * 16 + threadIdx.y]; // bank-conflict: 8-way; 16 to 18
}

__global__ void interleaved(float *out) {
  __shared__ float part[256];
  part[threadIdx.x] = COLUMN;
  for (int step = 1; step < 256; step *= 2) {
    __syncthreads();
    int at = 2 * step * threadIdx.x;
    if (at < 256) part[at] += part[at + step]; // bank-conflict: 8-way; use neighbouring
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__global__ void wideShared(float *out) {
  __shared__ double doubles[256];
  __shared__ float4 vectors[256];
  __shared__ char bytes[256];
  doubles[threadIdx.x] = 1;
  vectors[threadIdx.x] = float4{1, 2, 3, 4};
  bytes[threadIdx.x] = 1;
  __syncthreads();
  int other = 255 - threadIdx.x;
  out[COLUMN] = doubles[other] + doubles[0] + bytes[other] + vectors[other].x + vectors[other].y +
                vectors[other].z + vectors[other].w;
}

__global__ void fill(float *out) { out[COLUMN] = 0; }

void launchAll(float *a, float *b, float4 *u, float4 *v, Body *bodies, int *where, int width,
               int height, int stride, int threads) {
  rowEach<<<(height + 255) / 256, 256>>>(a, b, width, height);
  columnEach<<<(width + 255) / 256, 256>>>(a, b, width, height);
  transposed<<<dim3(32, 32), dim3(16, 16)>>>(a, b);
  everySecond<<<64, 256>>>(a, b);
  oneMember<<<64, 256>>>(a, bodies);
  allMembers<<<64, 256>>>(a, bodies);
  channels<<<64, 256>>>(a);
  quietLoads<<<64, 256>>>(u, v, a, where);
  smallBlocks<<<dim3(64, 64), dim3(8, 8)>>>(a, b);
  strideIsPassed<<<(width + 255) / 256, 256>>>(a, width, stride);
  paddedTile<<<dim3(16, 16), dim3(32, 32)>>>(a);
  paddedSmallTile<<<dim3(32, 32), dim3(16, 16)>>>(a);
  paddedDoubles<<<dim3(16, 16), dim3(32, 32)>>>(a);
  unpadded<<<dim3(16, 16), dim3(32, 32)>>>(a);
  unpaddedByHand<<<dim3(32, 32), dim3(16, 16)>>>(a);
  interleaved<<<64, 256>>>(a);
  wideShared<<<64, 256>>>(a);

  fill<<<640, 100>>>(a);  // partial-warp: 28 of its 128 lanes; such as 128
  fill<<<4096, 1>>>(a);   // partial-warp: 31 of its 32 lanes
  fill<<<64, 1000>>>(a);
  fill<<<1, 1>>>(a);
  fill<<<1, 17>>>(a);
  fill<<<64, threads>>>(a);
}
