#include <cuda_runtime.h>
__global__ void clear(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}
class Buffer {
 public:
  explicit Buffer(int n);
  void reset();
 private:
  int size_, blocks_;
  float* data_;
};
Buffer::Buffer(int n) : size_(n), blocks_((n + 255) / 256) { cudaMalloc(&data_, n * sizeof(float)); }
void Buffer::reset() { clear<<<blocks_, 256>>>(data_, size_); }
// accesses proved: 0
