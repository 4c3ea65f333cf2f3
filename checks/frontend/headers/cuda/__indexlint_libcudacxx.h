// <cuda/...>: the standard library under another name, atomics and barriers, and declarations of
// pipelines.
#pragma once

#include "cuda_runtime.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#define __BOTH __host__ __device__

namespace cuda {
namespace std {
using namespace ::std;
#if __cplusplus < 202002L
struct identity {
  template <class T> constexpr T &&operator()(T &&value) const { return static_cast<T &&>(value); }
};
#endif
} // namespace std

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};

template <class _A, class _B> __BOTH constexpr auto ceil_div(_A a, _B b) -> decltype(a / b) {
  return (a + b - 1) / b;
}
template <class _A, class _B> __BOTH constexpr auto round_up(_A a, _B b) -> decltype(a / b) {
  return ceil_div(a, b) * b;
}

__BOTH inline void atomic_thread_fence(memory_order order, thread_scope = thread_scope_system) {
  if (order != memory_order_relaxed)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// A run takes every scope for the device's, and every order but relaxed for the strongest.
template <class T, class Holder> struct __atomic_operations {
  struct __fences {
    __BOTH explicit __fences(memory_order given) : order(given) { atomic_thread_fence(order); }
    __BOTH ~__fences() { atomic_thread_fence(order); }
    memory_order order;
  };
  __BOTH T *__target() const { return static_cast<const Holder *>(this)->__place(); }

  __BOTH T load(memory_order order = memory_order_seq_cst) const {
    __fences around(order);
    T value;
    __atomic_load(__target(), &value, __ATOMIC_RELAXED);
    return value;
  }
  __BOTH T exchange(T value, memory_order order = memory_order_seq_cst) const {
    __fences around(order);
    T old;
    __atomic_exchange(__target(), &value, &old, __ATOMIC_RELAXED);
    return old;
  }
  __BOTH void store(T value, memory_order order = memory_order_seq_cst) const { exchange(value, order); }
#define __UPDATE(name)                                                          \
  __BOTH T name(T value, memory_order order = memory_order_seq_cst) const {     \
    __fences around(order);                                                     \
    return __atomic_##name(__target(), value, __ATOMIC_RELAXED);                \
  }
  __UPDATE(fetch_add)
  __UPDATE(fetch_sub)
  __UPDATE(fetch_and)
  __UPDATE(fetch_or)
  __UPDATE(fetch_xor)
  __UPDATE(fetch_min)
  __UPDATE(fetch_max)
#undef __UPDATE
  __BOTH bool compare_exchange_strong(T &expected, T value, memory_order order = memory_order_seq_cst,
                                      memory_order = memory_order_seq_cst) const {
    __fences around(order);
    return __atomic_compare_exchange(__target(), &expected, &value, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
  }
  template <class... Orders>
  __BOTH bool compare_exchange_weak(T &expected, T value, Orders... orders) const {
    return compare_exchange_strong(expected, value, orders...);
  }
  __BOTH void wait(T old, memory_order order = memory_order_seq_cst) const {
    while (load(order) == old) {}
  }
  __BOTH void notify_one() const {}
  __BOTH void notify_all() const {}
  __BOTH operator T() const { return load(); }
  __BOTH T operator++() const { return fetch_add(1) + 1; }
  __BOTH T operator++(int) const { return fetch_add(1); }
  __BOTH T operator--() const { return fetch_sub(1) - 1; }
  __BOTH T operator--(int) const { return fetch_sub(1); }
  __BOTH T operator+=(T value) const { return fetch_add(value) + value; }
  __BOTH T operator-=(T value) const { return fetch_sub(value) - value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : __atomic_operations<T, atomic<T, Scope>> {
  atomic() = default;
  __BOTH constexpr atomic(T value) : __value(value) {}
  __BOTH T operator=(T value) { return this->store(value), value; }
  __BOTH T *__place() const { return const_cast<T *>(&__value); }
  T __value;
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : __atomic_operations<T, atomic_ref<T, Scope>> {
  __BOTH explicit atomic_ref(T &object) : __address(&object) {}
  __BOTH T operator=(T value) const { return this->store(value), value; }
  __BOTH T *__place() const { return __address; }
  T *__address;
};

template <thread_scope, class Completion = void> class barrier {
public:
  typedef uint64_t arrival_token;
  barrier() = default;
  __BOTH explicit barrier(ptrdiff_t expected);
  __BOTH arrival_token arrive(ptrdiff_t count = 1) {
    arrival_token token;
    asm volatile("mbarrier.arrive.b64 %0, [%1], %2;" : "=l"(token) : "l"(this), "r"(int(count)));
    return token;
  }
  __BOTH void wait_parity(bool parity) const {
    asm volatile("mbarrier.try_wait.parity.b64 _, [%0], %1;" : : "l"(this), "r"(int(parity)));
  }
  __BOTH void wait(arrival_token &&token) const { wait_parity(token % 2); }
  __BOTH void arrive_and_wait() { wait(arrive()); }
  __BOTH void arrive_and_drop();

private:
  uint64_t __state;
};
template <thread_scope Scope> __BOTH void init(barrier<Scope> *made, ptrdiff_t expected) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(made), "r"(int(expected)));
}
template <thread_scope Scope, class Completion, class... Given>
__BOTH void init(barrier<Scope, Completion> *, ptrdiff_t expected, Given...);

template <size_t Alignment> struct aligned_size_t {
  __BOTH explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __BOTH constexpr operator size_t() const { return value; }
  size_t value;
};

enum class pipeline_role { producer, consumer };
template <thread_scope, uint8_t Stages> struct pipeline_shared_state {
  uint64_t __barriers[2 * Stages + 1];
};
template <thread_scope> struct pipeline {
  __BOTH void producer_acquire(), producer_commit(), consumer_wait(), consumer_release();
  __BOTH bool quit();
  uint64_t __state[2];
};
__BOTH pipeline<thread_scope_thread> make_pipeline();
template <class Group, thread_scope Scope, uint8_t Stages, class... Role>
__BOTH pipeline<Scope> make_pipeline(const Group &, pipeline_shared_state<Scope, Stages> *,
                                     Role...);
template <uint8_t Prior> __BOTH void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &);
template <class... Arguments> __BOTH void memcpy_async(Arguments &&...);

} // namespace cuda

#undef __BOTH
