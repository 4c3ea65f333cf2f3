// What extensions for PyTorch before 1.11, and for CUDA before 12, still use.
#include <ATen/cuda/CUDAContext.h>
#include <THC/THC.h>
#include <cuda_texture_types.h>

__global__ void clear(int *flags) { flags[blockIdx.x * blockDim.x + threadIdx.x] = 0; } // expect: missing-guard error

void run(cublasHandle_t) {
  THCState *state = at::globalContext().lazyInitCUDA();
  int *flags = static_cast<int *>(THCudaMalloc(state, 100 * sizeof(int)));
  clear<<<THCCeilDiv(100, 64), 64>>>(flags);
  THCudaFree(state, flags);
}
