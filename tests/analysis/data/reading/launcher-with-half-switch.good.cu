#include <cuda_fp16.h>

#if __CUDA_ARCH__ >= 530 || !defined(__CUDA_ARCH__)
#define WITH_HALF 1
#else
#define WITH_HALF 0
#endif

template <class T> __global__ void clear(T *values, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = T(0.0f);
}

void clearAll(void *values, int count, bool isHalf) {
  int blocks = (count + 255) / 256;
  if (!isHalf) {
    clear<<<blocks, 256>>>(static_cast<float *>(values), count);
#if WITH_HALF
  } else {
    clear<<<blocks, 256>>>(static_cast<__half *>(values), count);
#endif
  }
}

int main() {
  void *values;
  cudaMalloc(&values, 1000 * sizeof(float));
  clearAll(values, 1000, false);
  return cudaDeviceSynchronize();
}
// accesses proved: 0
