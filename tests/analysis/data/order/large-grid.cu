// Too many blocks to run, of which the last to finish adds up the others' parts.
#include "zeros.cuh"

template <bool IsWide> __global__ void sum(const int *in, int count, int *parts, int *tickets) {
  int own = 0;
  for (int at = AT; at < count; at += gridDim.x * blockDim.x)
    own += in[at];
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = own + 1;
  IsWide ? __threadfence() : __threadfence_block();
  if (atomicAdd(tickets, 1) != gridDim.x - 1)
    return;
  for (int block = 0; block < gridDim.x; ++block)
    tickets[1] += parts[block];
}

int main() {
  sum<false><<<512, 256>>>(zeros(1 << 22), 1 << 22, zeros(), zeros()); // expect: global-race warning
}
