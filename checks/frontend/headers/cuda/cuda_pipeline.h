// Copies that finish at once, which is one of the ways in which the real ones may behave.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
__device__ inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  __builtin_memcpy(to, from, bytes - zeros);
  __builtin_memset(static_cast<char *>(to) + bytes - zeros, 0, zeros);
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
#endif
