#pragma once

#include "runtime-verify/monitor/Layout.h"

// All that differs between the GPU's threads and the CPU's fibres. Atomics are relaxed.

namespace indexlint::monitor::inline platform {

#ifdef __NVPTX__

/// How long a thread waits in a block that makes no progress: about a second.
inline constexpr uint32_t kIdlePolls = 1U << 22;
/// The steps of work that one poll costs.
inline constexpr uint32_t kPollWork = 0;

inline void pause() { asm volatile("nanosleep.u32 100;"); }
inline void shareTime() {}
inline void syncWorker() { __nvvm_barrier_sync(0); }
inline void fenceBlock() { __nvvm_membar_cta(); }
inline void fenceDevice() { __nvvm_membar_gl(); }

template <typename T> T load(const T &cell) { return __atomic_load_n(&cell, __ATOMIC_RELAXED); }
template <typename T> void store(T &cell, T value) {
  __atomic_store_n(&cell, value, __ATOMIC_RELAXED);
}
template <typename T> T exchange(T &cell, T value) {
  return __atomic_exchange_n(&cell, value, __ATOMIC_RELAXED);
}
template <typename T> T compareExchange(T &cell, T expected, T value) {
  __atomic_compare_exchange_n(&cell, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
template <typename T> T add(T &cell, T value) {
  return __atomic_fetch_add(&cell, value, __ATOMIC_RELAXED);
}
template <typename T> void setBits(T &cell, T bits) {
  __atomic_fetch_or(&cell, bits, __ATOMIC_RELAXED);
}
template <typename T> void raiseTo(T &cell, T value) {
  __atomic_fetch_max(&cell, value, __ATOMIC_RELAXED);
}

#else

/// Fibres take turns, so a few idle rounds prove a deadlock.
inline constexpr uint32_t kIdlePolls = 8;
inline constexpr uint32_t kPollWork = 1;

/// Runs every other fibre once.
void pause();
inline void shareTime() { pause(); }
void syncWorker();
inline void fenceBlock() {}
inline void fenceDevice() {}

template <typename T> T load(const T &cell) { return cell; }
template <typename T> void store(T &cell, T value) { cell = value; }
template <typename T> T exchange(T &cell, T value) {
  const T old = cell;
  cell = value;
  return old;
}
template <typename T> T compareExchange(T &cell, T expected, T value) {
  return exchange(cell, cell == expected ? value : cell);
}
template <typename T> T add(T &cell, T value) { return exchange(cell, cell + value); }
template <typename T> void setBits(T &cell, T bits) { cell |= bits; }
template <typename T> void raiseTo(T &cell, T value) { cell = cell < value ? value : cell; }

#endif

} // namespace indexlint::monitor::inline platform
