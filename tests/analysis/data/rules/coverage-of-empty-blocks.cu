// A branch for blocks that have nothing left to do is no guard that the grid must reach.
__global__ void tally(int *sums, int count) {
  const int left = (blockIdx.x + 1) * blockDim.x <= count
                       ? static_cast<int>(blockDim.x)
                       : count - static_cast<int>(blockIdx.x * blockDim.x);
  if (threadIdx.x != blockDim.x - 1)
    return;
  if (left > 0)
    sums[blockIdx.x + 1] = left;
  else
    sums[blockIdx.x + 1] = 0;
}
void run(int *sums) { tally<<<64, 64>>>(sums, 4096); }
