#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <vector>
struct Square { __host__ __device__ int operator()(int value) const { return value * value; } };
__global__ void bump(int *values) { values[threadIdx.x] += 1; }
int main() {
  std::vector<int> squares(256);
  thrust::transform(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(256), squares.data(), Square());
  int *values;
  cudaMalloc(&values, 256 * sizeof(int));
  cudaMemcpy(values, squares.data(), 256 * sizeof(int), cudaMemcpyHostToDevice);
  bump<<<1, 256>>>(values);
}
// accesses proved: 1
