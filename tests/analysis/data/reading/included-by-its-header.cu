// A header-only library: the header ends by including this file.
#include "included-by-its-header.cuh"

template <int Step> __global__ void advance(float *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] += Step;
}

void Stepper::run(float *cells, int count) {
  advance<1><<<(count + 2047) / 2048, 2048>>>(cells, count); // expect: block-too-large error
}
