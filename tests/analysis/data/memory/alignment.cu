// A wide access needs an offset that is a multiple of its alignment.
#include "../contents/make.h"

#include <cstdint>

__global__ void rows(const float *image, float4 *out, int width) {
  const auto *row = reinterpret_cast<const float4 *>(image + blockIdx.x * width);
  out[blockIdx.x] = row[0]; // expect: misaligned-access error
}
__global__ void carved(double *out, int flags) {
  extern __shared__ char block[];
  auto *sums = reinterpret_cast<double *>(block + flags);
  sums[threadIdx.x] = 1; // expect: misaligned-access error
  out[threadIdx.x] = sums[threadIdx.x];
}
__global__ void tested(const float *image, float4 *out, int width) {
  const float *row = image + blockIdx.x * width;
  if (reinterpret_cast<uintptr_t>(row) % 16 == 0)
    out[blockIdx.x] = *reinterpret_cast<const float4 *>(row);
}
struct __attribute__((packed)) Record {
  char tag;
  int value;
};
__global__ void packed(Record *records) { records[threadIdx.x].value = 1; }
__global__ void movedByCaller(float *cells) { *reinterpret_cast<float2 *>(cells + 1) = {}; }

void first() { rows<<<4, 1>>>(input<float>(4 * 9), input<float4>(4), 9); }
void second() { carved<<<1, 8, 128>>>(input<double>(8), 12); }
void third() { tested<<<4, 1>>>(input<float>(4 * 9), input<float4>(4), 9); }
void fourth() { packed<<<1, 8>>>(input<Record>(8)); }
void fifth(float *cells) { movedByCaller<<<1, 1>>>(cells); }
