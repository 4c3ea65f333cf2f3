// What nvcc accepts and Clang, with or without a toolkit, does not.
#pragma once

// Opening.cpp relies on this list.
#include <assert.h>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>

#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__

#undef __managed__
#define __managed__ __device__ __attribute__((annotate("managed")))
#undef __maxnreg__
#define __maxnreg__(...)
#undef __grid_constant__
#define __grid_constant__
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims" __VA_OPT__(, ) __VA_ARGS__)))
#undef __block_size__
#define __INDEXLINT_SIDES(...) __VA_ARGS__
#define __block_size__(block, ...)                                  \
  __attribute__((annotate("block_size", __INDEXLINT_SIDES block))) \
  __VA_OPT__(__attribute__((annotate("cluster_of_block_size", __INDEXLINT_SIDES __VA_ARGS__))))

// Such a kernel may be launched with a grid alone.
extern "C" unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim = dim3(), size_t, void *);
// Is put before a braced list in the chevrons.
typedef dim3 $;

#if __CUDA_ARCH__ >= 900
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif

template <class... None> __device__ float __tanhf(float x, None...) { return tanhf(x); }

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };
#define __INDEXLINT_ATOMIC(Result, name) \
  template <class T, class... Rest> __device__ Result __nv_atomic##name(T *, Rest...);
#define __INDEXLINT_UPDATE(name) __INDEXLINT_ATOMIC(T, _fetch##name) __INDEXLINT_ATOMIC(void, name)
__INDEXLINT_UPDATE(_add)
__INDEXLINT_UPDATE(_sub)
__INDEXLINT_UPDATE(_and)
__INDEXLINT_UPDATE(_or)
__INDEXLINT_UPDATE(_xor)
__INDEXLINT_UPDATE(_min)
__INDEXLINT_UPDATE(_max)
__INDEXLINT_ATOMIC(T, _load_n)
__INDEXLINT_ATOMIC(T, _exchange_n)
__INDEXLINT_ATOMIC(bool, _compare_exchange_n)
__INDEXLINT_ATOMIC(bool, _compare_exchange)
__INDEXLINT_ATOMIC(void, _load)
__INDEXLINT_ATOMIC(void, _store)
__INDEXLINT_ATOMIC(void, _store_n)
__INDEXLINT_ATOMIC(void, _exchange)
#undef __INDEXLINT_UPDATE
#undef __INDEXLINT_ATOMIC
template <class... Rest> __device__ void __nv_atomic_thread_fence(int, Rest...) { __threadfence(); }

namespace __indexlint {
template <class T> struct is_number
    : std::integral_constant<bool, std::is_arithmetic<T>::value || std::is_enum<T>::value> {};

template <class _A, class _B>
using common_number = typename std::enable_if<is_number<_A>::value && is_number<_B>::value,
                                              decltype(_A() + _B())>::type;

template <class T> struct same {
  typedef T type;
};
} // namespace __indexlint

// Templates with an unused pack, so that a project's own definitions and std's are all preferred.
template <class _A, class _B, class... None>
__host__ __indexlint::common_number<_A, _B> min(_A a, _B b, None...) {
  return b < a ? b : a;
}
template <class _A, class _B, class... None>
__host__ __indexlint::common_number<_A, _B> max(_A a, _B b, None...) {
  return a < b ? b : a;
}

#define __INDEXLINT_ON_HOST(name, Type) \
  template <class... None> __host__ Type name(Type, Type, None...);
__INDEXLINT_ON_HOST(umin, unsigned)
__INDEXLINT_ON_HOST(umax, unsigned)
__INDEXLINT_ON_HOST(llmin, long long)
__INDEXLINT_ON_HOST(llmax, long long)
__INDEXLINT_ON_HOST(ullmin, unsigned long long)
__INDEXLINT_ON_HOST(ullmax, unsigned long long)
#undef __INDEXLINT_ON_HOST

// Cache hints change nothing that an index depends on, so a plain access serves for the types that
// Clang has no overload for.
#define __INDEXLINT_HINTED_LOAD(name) \
  template <class T> __device__ inline T name(const T *from) { return *from; }
#define __INDEXLINT_HINTED_STORE(name)                                                        \
  template <class T> __device__ inline void name(T *to,                                       \
                                                 typename __indexlint::same<T>::type value) { \
    *to = value;                                                                              \
  }
__INDEXLINT_HINTED_LOAD(__ldca)
__INDEXLINT_HINTED_LOAD(__ldlu)
__INDEXLINT_HINTED_LOAD(__ldcg)
__INDEXLINT_HINTED_LOAD(__ldcs)
__INDEXLINT_HINTED_LOAD(__ldcv)
__INDEXLINT_HINTED_STORE(__stcg)
__INDEXLINT_HINTED_STORE(__stcs)
__INDEXLINT_HINTED_STORE(__stwb)
__INDEXLINT_HINTED_STORE(__stwt)
#undef __INDEXLINT_HINTED_LOAD
#undef __INDEXLINT_HINTED_STORE
