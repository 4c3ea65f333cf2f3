// A rank in the whole grid has all axes in it, of which the launch spans one.
#include <cooperative_groups.h>

__global__ void clear(float *out) {
  out[cooperative_groups::this_grid().thread_rank()] = 0; // expect: missing-guard
}
void clearAll(float *out, int count) { clear<<<(count + 255) / 256, 256>>>(out); }
