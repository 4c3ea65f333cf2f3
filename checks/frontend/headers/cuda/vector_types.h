#pragma once

#include "__indexlint_attributes.h"

#include <stddef.h>

#define __INDEXLINT_VECTORS(name, T)                                                     \
  typedef struct name##1 { T x; }                                                        \
  name##1;                                                                               \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                            \
  name##2;                                                                               \
  typedef struct name##3 { T x, y, z; }                                                  \
  name##3;                                                                               \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } \
  name##4;                                                                               \
  __INDEXLINT_INLINE name##1 make_##name##1(T x) {                                       \
    name##1 v = {x};                                                                     \
    return v;                                                                            \
  }                                                                                      \
  __INDEXLINT_INLINE name##2 make_##name##2(T x, T y) {                                  \
    name##2 v = {x, y};                                                                  \
    return v;                                                                            \
  }                                                                                      \
  __INDEXLINT_INLINE name##3 make_##name##3(T x, T y, T z) {                             \
    name##3 v = {x, y, z};                                                               \
    return v;                                                                            \
  }                                                                                      \
  __INDEXLINT_INLINE name##4 make_##name##4(T x, T y, T z, T w) {                        \
    name##4 v = {x, y, z, w};                                                            \
    return v;                                                                            \
  }

__INDEXLINT_VECTORS(char, signed char)
__INDEXLINT_VECTORS(uchar, unsigned char)
__INDEXLINT_VECTORS(short, short)
__INDEXLINT_VECTORS(ushort, unsigned short)
__INDEXLINT_VECTORS(int, int)
__INDEXLINT_VECTORS(uint, unsigned)
__INDEXLINT_VECTORS(long, long)
__INDEXLINT_VECTORS(ulong, unsigned long)
__INDEXLINT_VECTORS(longlong, long long)
__INDEXLINT_VECTORS(ulonglong, unsigned long long)
__INDEXLINT_VECTORS(float, float)
__INDEXLINT_VECTORS(double, double)
#undef __INDEXLINT_VECTORS

typedef double4 double4_16a;
typedef struct __align__(32) double4_32a {
  double x, y, z, w;
} double4_32a;

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
