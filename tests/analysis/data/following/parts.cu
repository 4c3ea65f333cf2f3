// Member arrays, an arena's slices and the parts of dynamic shared memory have their own bounds.
#include <cstdint>

struct Body {
  float place[3];
  float mass;
};
struct Packet {
  int length;
  char text[1];
};

__global__ void pastMember(Body *bodies) {
  for (int axis = 0; axis <= 3; ++axis)
    bodies[threadIdx.x].place[axis] = 0; // expect: out-of-bounds error
}
__global__ void wholeBody(Body *bodies) {
  *reinterpret_cast<float4 *>(bodies[threadIdx.x].place) = make_float4(0, 0, 0, 1);
}
__global__ void openEnded(Packet *packet) { packet->text[threadIdx.x] = 0; }

void members() {
  Body *bodies;
  cudaMalloc(&bodies, 64 * sizeof(Body));
  pastMember<<<1, 32>>>(bodies);
  wholeBody<<<1, 32>>>(bodies);                            // proved
  openEnded<<<1, 32>>>(reinterpret_cast<Packet *>(bodies)); // proved
}

template <int Site> __global__ void fill(float *cells) { cells[threadIdx.x] = 1; }

static float *take(float *&cursor, int count) {
  float *slice = cursor;
  cursor += count;
  return slice;
}

void slices() {
  float *cursor;
  cudaMalloc(&cursor, 1024 * sizeof(float));
  float *first = take(cursor, 32);
  float *second = take(cursor, 16);
  fill<0><<<1, 32>>>(first);  // proved
  fill<1><<<1, 32>>>(second); // expect: missing-guard error
}

void aligned() {
  char *raw;
  cudaMalloc(&raw, 64 + 32 * sizeof(float));
  const auto start = reinterpret_cast<uintptr_t>(raw + 1);
  fill<2><<<1, 32>>>(reinterpret_cast<float *>((start + 63) & ~uintptr_t{63}));   // proved
  fill<3><<<1, 32>>>(reinterpret_cast<float *>((start + 127) & ~uintptr_t{127})); // expect: missing-guard error
}

__global__ void clobbers(float *out) {
  extern __shared__ float keys[];
  float *values = keys + 16;
  values[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  keys[threadIdx.x] = out[threadIdx.x + 32]; // expect: out-of-bounds warning
  __syncthreads();
  out[threadIdx.x] = values[31 - threadIdx.x] + keys[threadIdx.x];
}
__global__ void reuses(float *out) {
  extern __shared__ float all[];
  float *upper = all + 16;
  upper[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  const float kept = upper[31 - threadIdx.x];
  __syncthreads();
  all[threadIdx.x] = kept;
  __syncthreads();
  out[threadIdx.x] = all[31 - threadIdx.x];
}

void carved(float *out) {
  clobbers<<<1, 32, 64 * sizeof(float)>>>(out);
  reuses<<<1, 32, 64 * sizeof(float)>>>(out);
}
