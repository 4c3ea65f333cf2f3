// The 8-bit and 4-bit floats, with their sizes but without their arithmetic.
#pragma once

#include "cuda_bf16.h"

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
__INDEXLINT_ENUM(__nv_saturation_t, __NV_NOSAT, __NV_SATFINITE);
__INDEXLINT_ENUM(__nv_fp8_interpretation_t, __NV_E4M3, __NV_E5M2);
__INDEXLINT_ENUM(__nv_fp4_interpretation_t, __NV_E2M1);

#ifdef __cplusplus
#define __SMALL_FLOAT(name, format)                                                        \
  struct __nv_##name##_##format {                                                          \
    __nv_##name##_storage_t __x;                                                           \
    __nv_##name##_##format() = default;                                                    \
    template <class... From> __host__ __device__ explicit __nv_##name##_##format(From...); \
    template <class To> __host__ __device__ explicit operator To() const;                  \
  };
#define __SMALL_FLOATS(name, format) \
  __SMALL_FLOAT(name, format) __SMALL_FLOAT(name##x2, format) __SMALL_FLOAT(name##x4, format)
__SMALL_FLOATS(fp8, e4m3)
__SMALL_FLOATS(fp8, e5m2)
__SMALL_FLOATS(fp8, e8m0)
__SMALL_FLOATS(fp4, e2m1)
#undef __SMALL_FLOAT
#undef __SMALL_FLOATS

__host__ __device__ __nv_fp8_storage_t __nv_cvt_float_to_fp8(float, __nv_saturation_t,
                                                             __nv_fp8_interpretation_t);
__host__ __device__ __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2, __nv_saturation_t,
                                                                  __nv_fp8_interpretation_t);
__host__ __device__ __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t,
                                                       __nv_fp8_interpretation_t);
__host__ __device__ __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t,
                                                           __nv_fp8_interpretation_t);
__host__ __device__ __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t,
                                                           __nv_fp4_interpretation_t);
__host__ __device__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
#endif
