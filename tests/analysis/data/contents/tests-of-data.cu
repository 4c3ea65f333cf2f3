// A witness may choose data that passes a test.
#include "make.h"

__global__ void countAbove(const float *levels, int *total) {
  if (levels[threadIdx.x] > 0.5f)
    ++*total; // expect: overlapping-writes warning
}
__global__ void countZeros(const float *levels, int *total) {
  if (levels[threadIdx.x] <= 0)
    ++*total; // expect: overlapping-writes warning
}
__global__ void countNone(const float *levels, int *total) {
  if (levels[threadIdx.x] > 0)
    ++*total;
}
__global__ void contradicts(const float *levels, int *total) {
  if (levels[threadIdx.x] > 1 && levels[threadIdx.x] < 0)
    ++*total;
}
__global__ void markNext(const float *levels, int *marks) {
  if (levels[threadIdx.x] > 0)
    marks[threadIdx.x + 1] = 1; // expect: wrong-guard|missing-guard|out-of-bounds warning
}
__global__ void findKey(const int *keys, int *place) {
  if (keys[threadIdx.x] == 7)
    *place = threadIdx.x;
}

void first() { countAbove<<<1, 64>>>(input<float>(64), input(1)); }
void second() { countZeros<<<1, 64>>>(zeros<float>(64), zeros(1)); }
void third() { countNone<<<1, 64>>>(zeros<float>(64), zeros(1)); }
void fourth() { contradicts<<<1, 64>>>(input<float>(64), input(1)); }
void fifth() { markNext<<<1, 64>>>(input<float>(64), input(64)); }
void sixth() { findKey<<<1, 64>>>(input(64), input(1)); }
