/* Host code in C that sizes a launch for another file. */

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <curand.h>
#include <omp.h>
#include <stdatomic.h>

dim3 gridFor(size_t count) {
  struct cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, omp_get_thread_num());
  dim3 grid = {(count - 1) / properties.maxThreadsPerBlock + 1, 1, 1};
  return grid;
}

float *allocate(size_t count, cublasHandle_t *blas) {
  float *data;
  enum cudaError status = cudaMalloc((void **)&data, count * sizeof(float));
  undeclaredLog(cublasCreate(blas));
  return status == cudaSuccess ? data : NULL;
}
