// A doubt about the host does not split one missing barrier into several findings.

__global__ void fold() {
  __shared__ int sums[64];
  sums[threadIdx.x] += sums[threadIdx.x + 16]; // expect: shared-race warning
  sums[threadIdx.x] += sums[threadIdx.x + 8];
  sums[threadIdx.x] += sums[threadIdx.x + 4];
}
bool isWanted();

int main() {
  if (isWanted())
    fold<<<1, 32>>>();
}
