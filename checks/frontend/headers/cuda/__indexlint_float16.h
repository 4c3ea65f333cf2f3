// One 16-bit float type and its pair, computed through float. The including header defines __T and
// __T2 (the types), __NAMED(before, after) (a function with the type's name inside it), and
// __TO_FLOAT and __FROM_FLOAT (the conversions of its bits).

#define __RAW(type) __INDEXLINT_JOIN(type, _raw)
#define __INDEXLINT_JOIN(a, b) a##b
#define __BOTH __host__ __device__ inline

struct __align__(2) __RAW(__T) {
  unsigned short x;
};
struct __align__(4) __RAW(__T2) {
  unsigned short x, y;
};

struct __align__(2) __T {
  unsigned short __x;

  __T() = default;
  __BOTH constexpr __T(__RAW(__T) raw) : __x(raw.x) {}
  template <class Number, class = typename std::enable_if<std::is_arithmetic<Number>::value ||
                                                          std::is_enum<Number>::value>::type>
  __BOTH __T(Number value) : __x(__FROM_FLOAT(float(value))) {}
  __BOTH operator float() const { return __TO_FLOAT(__x); }
  __BOTH operator __RAW(__T)() const { return {__x}; }
};

struct __align__(4) __T2 {
  __T x, y;

  __T2() = default;
  __BOTH constexpr __T2(const __T &low, const __T &high) : x(low), y(high) {}
  __BOTH constexpr __T2(__RAW(__T2) raw) : x(__RAW(__T){raw.x}), y(__RAW(__T){raw.y}) {}
  __BOTH operator __RAW(__T2)() const { return {x.__x, y.__x}; }
};

#define __CONVERT_ROUNDED(name, Number, mode, round)                   \
  __BOTH __T __NAMED(__##name##2, mode)(Number value) { return value; } \
  __BOTH Number __NAMED(__, 2##name##mode)(__T value) { return Number(round(float(value))); }
#define __CONVERT(name, Number)                          \
  __CONVERT_ROUNDED(name, Number, _rn, __builtin_rintf)  \
  __CONVERT_ROUNDED(name, Number, _rz, __builtin_truncf) \
  __CONVERT_ROUNDED(name, Number, _rd, __builtin_floorf) \
  __CONVERT_ROUNDED(name, Number, _ru, __builtin_ceilf)
__CONVERT(short, short)
__CONVERT(ushort, unsigned short)
__CONVERT(int, int)
__CONVERT(uint, unsigned)
__CONVERT(ll, long long)
__CONVERT(ull, unsigned long long)

__BOTH __T __NAMED(__float2, )(float value) { return value; }
__BOTH __T __NAMED(__float2, _rn)(float value) { return value; }
__BOTH __T __NAMED(__float2, _rz)(float value) { return value; }
__BOTH __T __NAMED(__float2, _rd)(float value) { return value; }
__BOTH __T __NAMED(__float2, _ru)(float value) { return value; }
__BOTH __T __NAMED(__double2, )(double value) { return value; }
__BOTH float __NAMED(__, 2float)(__T value) { return value; }
__BOTH __T __NAMED(__ushort_as_, )(unsigned short bits) { return __RAW(__T){bits}; }
__BOTH __T __NAMED(__short_as_, )(short bits) { return __RAW(__T){(unsigned short)bits}; }
__BOTH unsigned short __NAMED(__, _as_ushort)(__T value) { return value.__x; }
__BOTH short __NAMED(__, _as_short)(__T value) { return value.__x; }

__BOTH __T2 __NAMED(make_, 2)(__T low, __T high) { return {low, high}; }
__BOTH __T2 __NAMED(__halves2, 2)(__T low, __T high) { return {low, high}; }
__BOTH __T2 __NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
__BOTH __T2 __NAMED(__float2, 2_rn)(float value) { return {value, value}; }
__BOTH __T2 __NAMED(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
__BOTH __T2 __NAMED(__low2, 2)(__T2 pair) { return {pair.x, pair.x}; }
__BOTH __T2 __NAMED(__high2, 2)(__T2 pair) { return {pair.y, pair.y}; }
__BOTH __T2 __NAMED(__lows2, 2)(__T2 a, __T2 b) { return {a.x, b.x}; }
__BOTH __T2 __NAMED(__highs2, 2)(__T2 a, __T2 b) { return {a.y, b.y}; }
__BOTH __T2 __lowhigh2highlow(__T2 pair) { return {pair.y, pair.x}; }
__BOTH float2 __NAMED(__, 22float2)(__T2 pair) { return {pair.x, pair.y}; }
__BOTH __T __NAMED(__low2, )(__T2 pair) { return pair.x; }
__BOTH __T __NAMED(__high2, )(__T2 pair) { return pair.y; }
__BOTH float __low2float(__T2 pair) { return pair.x; }
__BOTH float __high2float(__T2 pair) { return pair.y; }

#define __UNARY(one, two, function)                    \
  __BOTH __T one(__T a) { return function(float(a)); } \
  __BOTH __T2 two(__T2 a) { return {one(a.x), one(a.y)}; }
#define __BINARY(one, two, result)      \
  __BOTH __T one(__T left, __T right) { \
    const float a = left, b = right;    \
    return result;                      \
  }                                     \
  __BOTH __T2 two(__T2 a, __T2 b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __COMPARISON(name, symbol)                                                                 \
  __BOTH bool __h##name(__T a, __T b) { return float(a) symbol float(b); }                         \
  __BOTH __T2 __h##name##2(__T2 a, __T2 b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; }  \
  __BOTH bool __hb##name##2(__T2 a, __T2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  __BOTH unsigned __h##name##2_mask(__T2 a, __T2 b) {                                              \
    return __h##name(a.x, b.x) * 0xFFFFU | __h##name(a.y, b.y) * 0xFFFF0000U;                      \
  }

__UNARY(__hneg, __hneg2, -)
__UNARY(__habs, __habs2, __builtin_fabsf)
__UNARY(hrcp, h2rcp, 1 /)
__UNARY(hsqrt, h2sqrt, __builtin_sqrtf)
__UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrtf)
__UNARY(hceil, h2ceil, __builtin_ceilf)
__UNARY(hfloor, h2floor, __builtin_floorf)
__UNARY(hrint, h2rint, __builtin_rintf)
__UNARY(htrunc, h2trunc, __builtin_truncf)
__UNARY(hexp, h2exp, expf)
__UNARY(hexp2, h2exp2, exp2f)
__UNARY(hlog, h2log, logf)
__UNARY(hlog2, h2log2, log2f)
__UNARY(hsin, h2sin, sinf)
__UNARY(hcos, h2cos, cosf)
__UNARY(htanh, h2tanh, tanhf)
__BINARY(__hadd, __hadd2, a + b)
__BINARY(__hadd_rn, __hadd2_rn, a + b)
__BINARY(__hsub, __hsub2, a - b)
__BINARY(__hsub_rn, __hsub2_rn, a - b)
__BINARY(__hmul, __hmul2, (a * b))
__BINARY(__hmul_rn, __hmul2_rn, (a * b))
__BINARY(__hdiv, __h2div, a / b)
__BINARY(__hmin, __hmin2, __builtin_fminf(a, b))
__BINARY(__hmax, __hmax2, __builtin_fmaxf(a, b))
__COMPARISON(eq, ==)
__COMPARISON(ne, !=)
__COMPARISON(lt, <)
__COMPARISON(le, <=)
__COMPARISON(gt, >)
__COMPARISON(ge, >=)

__BOTH __T __hfma(__T a, __T b, __T c) { return float(a) * float(b) + float(c); }
__BOTH __T2 __hfma2(__T2 a, __T2 b, __T2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
__BOTH bool __hisnan(__T a) { return __builtin_isnan(float(a)); }
__BOTH int __hisinf(__T a) { return __builtin_isinf_sign(float(a)); }

#define __ARITHMETIC(Type, symbol, function)                                           \
  __BOTH Type operator symbol(const Type &a, const Type &b) { return function(a, b); } \
  __BOTH Type &operator symbol## = (Type & a, const Type &b) { return a = function(a, b); }
#define __RELATION(Type, symbol, function) \
  __BOTH bool operator symbol(const Type &a, const Type &b) { return function(a, b); }
#define __OPERATORS(Type, lanes, all, divide)                                                      \
  __ARITHMETIC(Type, +, __hadd##lanes)                                                             \
  __ARITHMETIC(Type, -, __hsub##lanes)                                                             \
  __ARITHMETIC(Type, *, __hmul##lanes) __ARITHMETIC(Type, /, divide)                               \
      __RELATION(Type, ==, all##eq##lanes) __RELATION(Type, !=, all##ne##lanes)                    \
          __RELATION(Type, <, all##lt##lanes) __RELATION(Type, <=, all##le##lanes)                 \
              __RELATION(Type, >, all##gt##lanes) __RELATION(Type, >=, all##ge##lanes) __BOTH Type \
              operator-(const Type &a) {                                                           \
    return __hneg##lanes(a);                                                                       \
  }
#ifndef __WITHOUT_OPERATORS
__OPERATORS(__T, , __h, __hdiv)
__OPERATORS(__T2, 2, __hb, __h2div)
#endif

#ifdef __CUDA__
#define __SHUFFLE(name, Lane)                                                                      \
  __device__ inline __T name(unsigned mask, __T value, Lane lane, int width = warpSize) {          \
    return name(mask, float(value), lane, width);                                                  \
  }                                                                                                \
  __device__ inline __T2 name(unsigned mask, __T2 value, Lane lane, int width = warpSize) {        \
    return __builtin_bit_cast(__T2, name(mask, __builtin_bit_cast(unsigned, value), lane, width)); \
  }
__SHUFFLE(__shfl_sync, int)
__SHUFFLE(__shfl_up_sync, unsigned)
__SHUFFLE(__shfl_down_sync, unsigned)
__SHUFFLE(__shfl_xor_sync, int)

#define __MEMORY(Type, Bits, add)                                                                 \
  __device__ inline Type __ldg(const Type *from) { return *from; }                                \
  __device__ inline Type atomicAdd(Type *address, Type value) {                                   \
    Bits seen = 0, expected;                                                                      \
    do {                                                                                          \
      expected = seen;                                                                            \
      seen = atomicCAS((Bits *)address, expected,                                                 \
                       __builtin_bit_cast(Bits, add(__builtin_bit_cast(Type, expected), value))); \
    } while (seen != expected);                                                                   \
    return __builtin_bit_cast(Type, seen);                                                        \
  }
__MEMORY(__T, unsigned short, __hadd)
__MEMORY(__T2, unsigned, __hadd2)
#endif

#undef __RAW
#undef __BOTH
#undef __CONVERT_ROUNDED
#undef __CONVERT
#undef __UNARY
#undef __BINARY
#undef __COMPARISON
#undef __ARITHMETIC
#undef __RELATION
#undef __OPERATORS
#undef __SHUFFLE
#undef __MEMORY
#undef __T
#undef __T2
#undef __NAMED
#undef __TO_FLOAT
#undef __FROM_FLOAT
#undef __WITHOUT_OPERATORS
