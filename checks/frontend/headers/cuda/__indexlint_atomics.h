#pragma once

// The device-wide operation serves for all three. Checks and runs tell the scope by the name.
#define __IN_EACH_SCOPE(define, name, ...) \
  define(name, __VA_ARGS__) define(name##_block, __VA_ARGS__) define(name##_system, __VA_ARGS__)

#define __UPDATE(name, T, operation)                    \
  __DEVICE_INLINE T name(T *address, T value) {         \
    return operation(address, value, __ATOMIC_RELAXED); \
  }
#define __EXCHANGE(name, T)                                     \
  __DEVICE_INLINE T name(T *address, T value) {                 \
    T old;                                                      \
    __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED); \
    return old;                                                 \
  }
#define __WRAPPING(name, operation)                                  \
  __DEVICE_INLINE unsigned name(unsigned *address, unsigned limit) { \
    return operation(address, limit);                                \
  }
#define __COMPARE_AND_SWAP(name, T)                                                \
  __DEVICE_INLINE T name(T *address, T compare, T value) {                         \
    __atomic_compare_exchange_n(address, &compare, value, false, __ATOMIC_RELAXED, \
                                __ATOMIC_RELAXED);                                 \
    return compare;                                                                \
  }

#define __ORDERED_ATOMICS(T)                                  \
  __IN_EACH_SCOPE(__UPDATE, atomicMin, T, __atomic_fetch_min) \
  __IN_EACH_SCOPE(__UPDATE, atomicMax, T, __atomic_fetch_max) \
  __IN_EACH_SCOPE(__UPDATE, atomicAnd, T, __atomic_fetch_and) \
  __IN_EACH_SCOPE(__UPDATE, atomicOr, T, __atomic_fetch_or)   \
  __IN_EACH_SCOPE(__UPDATE, atomicXor, T, __atomic_fetch_xor)
#define __INTEGER_ATOMICS(T)                                  \
  __ORDERED_ATOMICS(T)                                        \
  __IN_EACH_SCOPE(__UPDATE, atomicAdd, T, __atomic_fetch_add) \
  __IN_EACH_SCOPE(__UPDATE, atomicSub, T, __atomic_fetch_sub) \
  __IN_EACH_SCOPE(__EXCHANGE, atomicExch, T)                  \
  __IN_EACH_SCOPE(__COMPARE_AND_SWAP, atomicCAS, T)

__INTEGER_ATOMICS(int)
__INTEGER_ATOMICS(unsigned)
__INTEGER_ATOMICS(unsigned long long)
__ORDERED_ATOMICS(long long)
__IN_EACH_SCOPE(__UPDATE, atomicAdd, float, __atomic_fetch_add)
__IN_EACH_SCOPE(__EXCHANGE, atomicExch, float)
__IN_EACH_SCOPE(__WRAPPING, atomicInc, __uAtomicInc)
__IN_EACH_SCOPE(__WRAPPING, atomicDec, __uAtomicDec)
__COMPARE_AND_SWAP(atomicCAS, unsigned short)
// Code for older GPUs defines this one itself.
#if __CUDA_ARCH__ >= 600
__IN_EACH_SCOPE(__UPDATE, atomicAdd, double, __atomic_fetch_add)
#endif

#undef __IN_EACH_SCOPE
#undef __UPDATE
#undef __EXCHANGE
#undef __WRAPPING
#undef __COMPARE_AND_SWAP
#undef __ORDERED_ATOMICS
#undef __INTEGER_ATOMICS
