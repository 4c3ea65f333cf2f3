// What device code may use without including anything. Clang's own headers supply the built-in
// variables, the maths and the warp functions; this file adds what they expect of a toolkit.
#pragma once

// These must come before <cmath>, and libstdc++ looks for __CUDACC__.
#include <__clang_cuda_math_forward_declares.h>
#define __CUDACC__

#include "cuda.h"
#include "cuda_runtime.h"

#include <climits>
#include <cmath>
#include <cstdlib>
#include <string.h>

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#define __DEVICE_INLINE static __device__ __forceinline__

#define __COORDINATES(variable)                                                                    \
  __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
__COORDINATES(threadIdx)
__COORDINATES(blockIdx)
__COORDINATES(blockDim)
__COORDINATES(gridDim)
#undef __COORDINATES

extern "C" {
// Clang turns launches into calls of these.
unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0,
                                     void *stream = 0);
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *func, void *parameters, dim3 gridDim, dim3 blockDim,
                                        unsigned sharedMem = 0, cudaStream_t stream = 0);

__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void *pointer) __attribute__((nothrow));
__device__ void __assertfail(const char *message, const char *file, unsigned line,
                             const char *function, size_t characterSize);
__DEVICE_INLINE void __assert_fail(const char *message, const char *file, unsigned line,
                                   const char *function) {
  __assertfail(message, file, line, function, 1);
}
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);

float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float), erfinvf(float), normcdff(float);
double rsqrt(double), rcbrt(double), sinpi(double), cospi(double), erfinv(double), normcdf(double);
}

namespace std {
__DEVICE_INLINE void *malloc(size_t size) { return ::malloc(size); }
__DEVICE_INLINE void free(void *pointer) { ::free(pointer); }
} // namespace std

#define __EXTREMES(Result, _A, _B)                                                                 \
  __DEVICE_INLINE Result min(_A a, _B b) { return Result(b) < Result(a) ? Result(b) : Result(a); } \
  __DEVICE_INLINE Result max(_A a, _B b) { return Result(a) < Result(b) ? Result(b) : Result(a); }
#define __MIXED_EXTREMES(Wide, Narrow) \
  __EXTREMES(Wide, Wide, Wide) __EXTREMES(Wide, Wide, Narrow) __EXTREMES(Wide, Narrow, Wide)
__EXTREMES(long, long, long)
__EXTREMES(long long, long long, long long)
__EXTREMES(float, float, float)
__MIXED_EXTREMES(unsigned, int)
__MIXED_EXTREMES(unsigned long, long)
__MIXED_EXTREMES(unsigned long long, long long)
__MIXED_EXTREMES(double, float)
#undef __EXTREMES
#undef __MIXED_EXTREMES

__DEVICE_INLINE float rsqrt(float x) { return rsqrtf(x); }
__DEVICE_INLINE float exp10(float x) { return exp10f(x); }
__DEVICE_INLINE float sinpi(float x) { return sinpif(x); }
__DEVICE_INLINE float cospi(float x) { return cospif(x); }
__DEVICE_INLINE float erfinv(float x) { return erfinvf(x); }
__DEVICE_INLINE float normcdf(float x) { return normcdff(x); }
__DEVICE_INLINE float saturate(float x) { return __saturatef(x); }
__DEVICE_INLINE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

#define __SPACE(Name, name, number)                                        \
  __DEVICE_INLINE unsigned __is##Name(const void *pointer) {               \
    return __nvvm_isspacep_##name(pointer);                                \
  }                                                                        \
  __DEVICE_INLINE size_t __cvta_generic_to_##name(const void *pointer) {   \
    return (size_t)(__attribute__((address_space(number))) void *)pointer; \
  }                                                                        \
  __DEVICE_INLINE void *__cvta_##name##_to_generic(size_t address) {       \
    return (void *)(__attribute__((address_space(number))) void *)address; \
  }
__SPACE(Global, global, 1)
__SPACE(Shared, shared, 3)
__SPACE(Constant, const, 4)
__SPACE(Local, local, 5)
#undef __SPACE

#include "__indexlint_atomics.h"
#include "__indexlint_textures.h"

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_intrinsics.h>

#define __DOT_PRODUCTS(T, Byte, Short, Bytes)                                       \
  __DEVICE_INLINE T __dp4a(Bytes a, Bytes b, T sum) {                               \
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                     \
  }                                                                                 \
  __DEVICE_INLINE T __dp4a(T a, T b, T sum) {                                       \
    return __dp4a(__builtin_bit_cast(Bytes, a), __builtin_bit_cast(Bytes, b), sum); \
  }                                                                                 \
  __DEVICE_INLINE T __dp2a_lo(T a, T b, T sum) {                                    \
    return sum + Short(a) * Byte(b) + Short(a >> 16) * Byte(b >> 8);                \
  }                                                                                 \
  __DEVICE_INLINE T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }
__DOT_PRODUCTS(int, int8_t, int16_t, char4)
__DOT_PRODUCTS(unsigned, uint8_t, uint16_t, uchar4)
#undef __DOT_PRODUCTS

// These order work in time, which no index depends on.
__DEVICE_INLINE void __nanosleep(unsigned) {}
__DEVICE_INLINE void cudaGridDependencySynchronize() {}
__DEVICE_INLINE void cudaTriggerProgrammaticLaunchCompletion() {}

#undef __DEVICE_INLINE
