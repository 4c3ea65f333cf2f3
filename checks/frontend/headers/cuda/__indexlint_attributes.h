// CUDA's keywords, which mean nothing in a file for the host compiler.
#pragma once

#include <__indexlint_declare.h>

#ifdef __CUDA__
#define __INDEXLINT_CUDA_ONLY(...) __attribute__((__VA_ARGS__))
#else
#define __INDEXLINT_CUDA_ONLY(...)
#endif

#define __host__ __INDEXLINT_CUDA_ONLY(host)
#define __device__ __INDEXLINT_CUDA_ONLY(device)
#define __global__ __INDEXLINT_CUDA_ONLY(global)
#define __shared__ __INDEXLINT_CUDA_ONLY(shared)
#define __constant__ __INDEXLINT_CUDA_ONLY(constant)
#define __managed__ __device__ __attribute__((annotate("managed")))
#define __launch_bounds__(...) __INDEXLINT_CUDA_ONLY(launch_bounds(__VA_ARGS__))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

#define __INDEXLINT_INLINE static __inline__ __host__ __device__
