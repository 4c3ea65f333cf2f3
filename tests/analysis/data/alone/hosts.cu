// What a cut keeps of the host, and what it leaves behind.
#include <cmath>
#include <cstdlib>
#include <numeric>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clear(float *v, int n) {
  if (AT < n)
    v[AT] = 0;
}
static int productOf(const int *sides, int rank) {
  int product = 1;
  for (int axis = 0; axis < rank; ++axis)
    product *= sides[axis];
  return product;
}
void leftByLoop(float *v, const int *sides, int rank) {
  const int n = productOf(sides, rank);
  clear<<<n / 256, 256>>>(v, n); // expect: uncovered-elements warning
}
void paddedOnBothBranches(float *v, int a, int b, int mode) {
  const int n = mode > 3 ? a * 256 : b * 512;
  clear<<<n / 256, 256>>>(v, n);
}

__global__ void mark(int *leaves, int leaf) { leaves[leaf + threadIdx.x] = 1; }
void grow(const int *sides, int rank, int most) {
  int *leaves;
  cudaMalloc(&leaves, most * sizeof(int));
  const int rounds = productOf(sides, rank);
  for (int leaf = 0; leaf < rounds && leaf < most; ++leaf)
    mark<<<1, 1>>>(leaves, leaf);
}

__global__ void tree(float *v) {
  __shared__ float part[64];
  part[threadIdx.x] = v[threadIdx.x]; // expect: out-of-bounds error
}
__global__ void fits(float *v) {
  __shared__ float part[4];
  part[threadIdx.x] = 0;
}
void powerOfTwo(float *v) {
  const int sizes[] = {65};
  tree<<<1, 1 << int(std::ceil(std::log2(double(sizes[0]))))>>>(v);
}
void width(float *v, int columns) { fits<<<1, std::gcd(4, columns)>>>(v); } // proved

class Overridden {
public:
  Overridden() : threads(256) {}
  void run(float *v, int n) const;

private:
  const int threads = 2048;
};
void Overridden::run(float *v, int n) const { clear<<<(n + threads - 1) / threads, threads>>>(v, n); }

__global__ void rowsOfGroups(const float *in, float *out, int groupWidth) {
  __shared__ float rows[32][8];
  for (int at = 0; at < groupWidth; ++at)
    rows[threadIdx.x][at] = in[at];
  out[AT] = rows[threadIdx.x][0];
}
void narrowByContract(const float *in, float *out, int groupWidth) {
  rowsOfGroups<<<4, 32>>>(in, out, groupWidth);
}
