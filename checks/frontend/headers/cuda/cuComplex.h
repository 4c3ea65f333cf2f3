#pragma once

#include "vector_types.h"

#include <math.h>

#define __COMPLEX(Complex, Real, f)                                                               \
  typedef Real##2 Complex;                                                                        \
  __INDEXLINT_INLINE Complex make_##Complex(Real real, Real imaginary) {                          \
    return make_##Real##2(real, imaginary);                                                       \
  }                                                                                               \
  __INDEXLINT_INLINE Real cuCreal##f(Complex a) { return a.x; }                                   \
  __INDEXLINT_INLINE Real cuCimag##f(Complex a) { return a.y; }                                   \
  __INDEXLINT_INLINE Real cuCabs##f(Complex a) {                                                  \
    return __builtin_sqrt##f(a.x * a.x + a.y * a.y);                                              \
  }                                                                                               \
  __INDEXLINT_INLINE Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }           \
  __INDEXLINT_INLINE Complex cuCadd##f(Complex a, Complex b) {                                    \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                  \
  }                                                                                               \
  __INDEXLINT_INLINE Complex cuCsub##f(Complex a, Complex b) {                                    \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                  \
  }                                                                                               \
  __INDEXLINT_INLINE Complex cuCmul##f(Complex a, Complex b) {                                    \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                          \
  }                                                                                               \
  __INDEXLINT_INLINE Complex cuCfma##f(Complex a, Complex b, Complex c) {                         \
    return cuCadd##f(cuCmul##f(a, b), c);                                                         \
  }                                                                                               \
  __INDEXLINT_INLINE Complex cuCdiv##f(Complex a, Complex b) {                                    \
    return cuCmul##f(cuCmul##f(a, cuConj##f(b)), make_##Complex(1 / (b.x * b.x + b.y * b.y), 0)); \
  }
__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )
#undef __COMPLEX

typedef cuFloatComplex cuComplex;
#define make_cuComplex make_cuFloatComplex
