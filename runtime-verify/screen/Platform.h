#pragma once

#include "runtime-verify/screen/Screen.h"

// All that differs between the GPU's own scheduler and the CPU's fibres. No wait here can last for
// ever, however the threads diverge.

namespace indexlint::screen::inline platform {

#ifdef __NVPTX__

extern "C" const Launch [[clang::address_space(4)]] screenLaunch;
extern "C" uint64_t [[clang::address_space(3)]] screenShared[];

inline const Launch &launch() { return *(const Launch *)&screenLaunch; }
inline uint8_t *blockMemoryAt(uint8_t * /*given*/) { return (uint8_t *)screenShared; }
template <typename T> T *globalAt(Address address) {
  using Global = T [[clang::address_space(1)]];
  return (T *)(Global *)address;
}

/// An exit that the compiler does not see leaves the warp's lanes to rejoin as they would have.
inline bool leaveIf(bool isLeaving) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p exit; }" ::"r"(uint32_t{isLeaving})
               : "memory");
  return false;
}

inline void awaitBlock() { __nvvm_barrier_sync(0); }

/// Waits a few milliseconds for all lanes of the warp, and ends the thread if they do not come.
[[gnu::noinline]] inline void gatherWarp(uint32_t rank, uint32_t site, uint32_t lanes) {
  constexpr uint32_t kMostPolls = 1U << 14;
  uint32_t &gathering =
      reinterpret_cast<BlockHead *>(blockMemoryAt(nullptr))->gathering[rank / monitor::kLanes];
  __atomic_fetch_or(&gathering, 1U << rank % monitor::kLanes, __ATOMIC_RELAXED);
  uint32_t polls = 0;
  for (; polls < kMostPolls && __atomic_load_n(&gathering, __ATOMIC_RELAXED) != lanes; ++polls)
    asm volatile("nanosleep.u32 100;");
  const bool hasFailed = polls == kMostPolls || __nvvm_match_any_sync_i32(lanes, site) != lanes;
  if (hasFailed)
    globalAt<Outcome>(launch().outcome)->hasDoubt = 1;
  leaveIf(hasFailed);
  __atomic_store_n(&gathering, 0, __ATOMIC_RELAXED);
  __nvvm_bar_warp_sync(lanes);
}

/// Whether just the lanes of the mask are at this site with it. `lanes` are all that the warp has.
inline bool meetLanes(uint32_t rank, uint32_t site, uint32_t mask, uint32_t lanes,
                      uint64_t /*offer*/) {
  if (__nvvm_match_any_sync_i32(__nvvm_activemask(), mask) == mask)
    return true;
  if (mask == lanes)
    gatherWarp(rank, site, lanes);
  return mask == lanes;
}

inline void orderLanes(uint32_t mask) { __nvvm_bar_warp_sync(mask); }

/// What a lane has offered at the meeting, as this one has `own`.
template <typename Value> Value offerOf(uint32_t lane, uint32_t mask, Value own) {
  const auto half = [&](uint32_t bits) -> uint32_t {
    return __nvvm_shfl_sync_idx_i32(mask, bits, lane, monitor::kLanes - 1);
  };
  if constexpr (sizeof own == sizeof(uint32_t))
    return half(own);
  else
    return uint64_t{half(own >> 32)} << 32 | half(own);
}

#else

extern "C" const Launch screenLaunch;
extern "C" void screenAwaitBlock();
extern "C" bool screenMeetLanes(uint32_t site, uint32_t mask, uint64_t offer);
extern "C" uint64_t screenOfferOf(uint32_t lane);

inline const Launch &launch() { return screenLaunch; }
inline uint8_t *blockMemoryAt(uint8_t *given) { return given; }
template <typename T> T *globalAt(Address address) { return monitor::pointerTo<T>(address); }
inline bool leaveIf(bool isLeaving) { return isLeaving; }
inline void awaitBlock() { screenAwaitBlock(); }
inline bool meetLanes(uint32_t /*rank*/, uint32_t site, uint32_t mask, uint32_t /*lanes*/,
                      uint64_t offer) {
  return screenMeetLanes(site, mask, offer);
}
inline void orderLanes(uint32_t /*mask*/) {}
template <typename Value> Value offerOf(uint32_t lane, uint32_t /*mask*/, Value /*own*/) {
  return static_cast<Value>(screenOfferOf(lane));
}

#endif

inline Outcome &outcome() { return *globalAt<Outcome>(launch().outcome); }

} // namespace indexlint::screen::inline platform
