// <cuda/...>: the standard library under another name, and declarations of atomics, barriers and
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

template <class T> struct __atomic_operations {
  __BOTH T load(memory_order = memory_order_seq_cst) const;
  __BOTH void store(T, memory_order = memory_order_seq_cst) const;
#define __UPDATE(name) __BOTH T name(T, memory_order = memory_order_seq_cst) const;
  __UPDATE(exchange)
  __UPDATE(fetch_add)
  __UPDATE(fetch_sub)
  __UPDATE(fetch_and)
  __UPDATE(fetch_or)
  __UPDATE(fetch_xor)
  __UPDATE(fetch_min)
  __UPDATE(fetch_max)
#undef __UPDATE
  template <class... Orders> __BOTH bool compare_exchange_weak(T &, T, Orders...) const;
  template <class... Orders> __BOTH bool compare_exchange_strong(T &, T, Orders...) const;
  __BOTH void wait(T, memory_order = memory_order_seq_cst) const;
  __BOTH void notify_one() const, notify_all() const;
  __BOTH operator T() const;
  __BOTH T operator++() const, operator++(int) const, operator--() const, operator--(int) const;
  __BOTH T operator+=(T) const, operator-=(T) const;
};

template <class T, thread_scope = thread_scope_system> struct atomic : __atomic_operations<T> {
  atomic() = default;
  __BOTH atomic(T);
  __BOTH T operator=(T);
  T __value;
};

template <class T, thread_scope = thread_scope_system> struct atomic_ref : __atomic_operations<T> {
  __BOTH explicit atomic_ref(T &);
  __BOTH T operator=(T) const;
  T *__address;
};

__BOTH void atomic_thread_fence(memory_order, thread_scope = thread_scope_system);

template <thread_scope, class Completion = void> class barrier {
public:
  typedef uint64_t arrival_token;
  barrier() = default;
  __BOTH explicit barrier(ptrdiff_t expected);
  __BOTH arrival_token arrive(ptrdiff_t count = 1);
  __BOTH void wait(arrival_token &&) const;
  __BOTH void wait_parity(bool) const;
  __BOTH void arrive_and_wait(), arrive_and_drop();

private:
  uint64_t __state;
};
template <thread_scope Scope, class Completion> __BOTH void init(barrier<Scope, Completion> *,
                                                                 ptrdiff_t expected);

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
