// Apart from the rest of PyTorch's stand-in, since many extensions define these macros themselves.
#pragma once
#include <__indexlint_torch.h>

#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                              \
  int64_t __position = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x; \
  for (Index i = __position; __position < (n); __position += blockDim.x * gridDim.x, i = __position)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)
