// The plans are constants, so each access is left with only the checks that its site needs.

#include "runtime-verify/monitor/Platform.h"
#include "runtime-verify/screen/History.h"
#include "runtime-verify/screen/Platform.h"

namespace indexlint::screen {
namespace {

using monitor::Storage;

/// False if the access may collide. A stale `seen` does no harm: whoever has changed the history
/// since was compared with all that it stood for.
template <typename Word> bool extend(Word seen, History<Word> access, auto compareExchange) {
  for (;;) {
    const Word next = History<Word>{seen}.after(access).bits;
    if (next == 0 || next == seen)
      return next != 0;
    const Word found = compareExchange(seen, next);
    if (found == seen)
      return true;
    seen = found;
  }
}

[[gnu::noinline]] bool extendShared(uint8_t *blockMemory, uint32_t offset, uint32_t seen,
                                    uint32_t access) {
  auto &cell = *reinterpret_cast<uint32_t *>(blockMemoryAt(blockMemory) + offset);
  return extend(seen, {access}, [&](uint32_t expected, uint32_t next) {
    return monitor::compareExchange(cell, expected, next);
  });
}

// The CPU runs blocks on several threads too.
[[gnu::noinline]] bool extendGlobal(Address cell, uint64_t seen, uint64_t access) {
  return extend(seen, {access}, [&](uint64_t expected, uint64_t next) {
    __atomic_compare_exchange_n(globalAt<uint64_t>(cell), &expected, next, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
  });
}

template <typename Word>
[[gnu::always_inline]] void trace(Thread &thread, const SitePlan &site, const RegionPlan &region,
                                  Address shadow, uint64_t offset) {
  constexpr bool kIsShared = sizeof(Word) == sizeof(uint32_t);
  const auto access = History<Word>::of(thread.position.blockNumber, thread.position.rank,
                                        thread.warpEpoch, thread.blockEpoch, site.kind);
  Address cell = shadow + (offset >> region.granuleShift) * sizeof(Word);
  uint32_t granules = site.bytes >> region.granuleShift;
  do {
    const Word seen = kIsShared ? *reinterpret_cast<Word *>(blockMemoryAt(thread.blockMemory) +
                                                            static_cast<uint32_t>(cell))
                                : *globalAt<Word>(cell);
    thread.hasDoubt |= region.startsUnset && site.needsValue && seen == 0;
    if (site.isTraced && !History<Word>{seen}.covers(access))
      thread.hasDoubt |= kIsShared ? !extendShared(thread.blockMemory, cell, seen, access.bits)
                                   : !extendGlobal(cell, seen, access.bits);
    cell += sizeof(Word);
  } while (site.bytes >> region.granuleShift > 1 && --granules != 0);
}

struct Target {
  uint8_t *memory;
  bool isValid;
};

/// An access that is not valid is sent to the start of its region, which takes no branch.
[[gnu::always_inline]] Target admit(Thread &thread, const SitePlan &site, uint64_t standIn,
                                    bool isNatural) {
  if (site.storages == 0) {
    thread.hasDoubt = true;
    return {outcome().sink, false};
  }
  uint32_t index = site.region;
  if (const uint32_t named = monitor::regionAt(standIn);
      !site.hasOneRegion && named < screenPlan.regionCount &&
      (site.storages & bitOf(screenRegions[named].storage)) != 0)
    index = named;
  const RegionPlan &region = screenRegions[index];
  const auto liesIn = [&](Storage storage) {
    return site.storages == bitOf(storage) ||
           ((site.storages & bitOf(storage)) != 0 && region.storage == storage);
  };
  const Window &window = launch().windows[index];
  const uint64_t bytes = liesIn(Storage::PerThread) ? region.frameBytes : window.bytes;
  uint64_t offset = standIn - monitor::standInAddress(index);
  // A natural access is a power of two long, and aligned to that.
  const uint64_t limit = isNatural ? bytes & -uint64_t{site.bytes}
                                   : bytes + 1 - (bytes < site.bytes ? bytes + 1 : site.bytes);
  const bool isValid = ((offset & (site.alignment - 1U)) | uint64_t{offset >= limit}) == 0;
  thread.hasDoubt |= !isValid;
  offset = isValid ? offset : 0;
  if (liesIn(Storage::PerThread))
    return {thread.frame + region.frameOffset + offset, isValid};

  thread.hasAccessed = true;
  const bool isTraced = region.hasShadow && (isNatural || isValid);
  if (liesIn(Storage::PerBlock)) {
    if (isTraced)
      trace<uint32_t>(thread, site, region, window.shadow, offset);
    return {blockMemoryAt(thread.blockMemory) + static_cast<uint32_t>(window.data + offset),
            isValid};
  }
  if (isTraced)
    trace<uint64_t>(thread, site, region, window.shadow, offset);
  return {globalAt<uint8_t>(window.data + offset), isValid};
}

} // namespace

void *screenAccess(Thread *thread, uint32_t site, uint64_t standIn) {
  return admit(*thread, screenSites[site], standIn, true).memory;
}

void screenTransfer(Thread *thread, uint32_t site, uint64_t standIn, uint8_t *value) {
  const SitePlan &plan = screenSites[site];
  const auto [memory, isValid] = admit(*thread, plan, standIn, false);
  for (uint32_t byte = 0; byte < plan.bytes; ++byte)
    if (plan.kind == Kind::Read)
      value[byte] = isValid ? memory[byte] : 0;
    else if (isValid)
      memory[byte] = value[byte];
}

void screenFrame(Thread *thread, uint8_t *frame, uint32_t bytes) {
  thread->frame = frame;
  for (uint32_t word = 0; word < bytes / sizeof(uint64_t); ++word)
    reinterpret_cast<uint64_t *>(frame)[word] = 0;
}

} // namespace indexlint::screen
