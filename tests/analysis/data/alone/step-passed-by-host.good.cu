#include <cuda_runtime.h>
__global__ void add(float* a, long n, int workers) {
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += workers) a[i] += 1;
}
void run(float* a, long n, int sms) { if (sms > 0 && sms < 1000) add<<<sms * 4, 128>>>(a, n, sms * 512); }
// accesses proved: 0
