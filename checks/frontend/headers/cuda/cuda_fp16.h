#pragma once

#include "vector_types.h"

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#ifdef __cplusplus
#include <math.h>
#include <type_traits>

#define __T __half
#define __T2 __half2
#define __NAMED(before, after) before##half##after
#define __TO_FLOAT(bits) float(__builtin_bit_cast(_Float16, bits))
#define __FROM_FLOAT(value) __builtin_bit_cast(unsigned short, _Float16(value))
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __WITHOUT_OPERATORS
#endif
#include "__indexlint_float16.h"

__host__ __device__ inline __half2 __half2half2(__half value) { return {value, value}; }

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
#else
typedef struct __half {
  unsigned short __x;
} __half;
#endif
