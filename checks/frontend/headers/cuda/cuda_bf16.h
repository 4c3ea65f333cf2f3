#pragma once

#include "cuda_fp16.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#ifdef __cplusplus
// A bfloat16 is the upper half of a float, rounded to nearest with ties to even.
__INDEXLINT_INLINE unsigned short __indexlint_upper_half(float value) {
  const unsigned bits = __builtin_bit_cast(unsigned, value);
  return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

#define __T __nv_bfloat16
#define __T2 __nv_bfloat162
#define __NAMED(before, after) before##bfloat16##after
#define __TO_FLOAT(bits) __builtin_bit_cast(float, unsigned(bits) << 16)
#define __FROM_FLOAT __indexlint_upper_half
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WITHOUT_OPERATORS
#endif
#include "__indexlint_float16.h"

__host__ __device__ inline __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 value) {
  return {value, value};
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif
