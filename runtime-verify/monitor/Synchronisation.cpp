// Barriers and warp operations. As in hardware, they do not wait for threads that have ended.

#include "runtime-verify/monitor/Lanes.h"
#include "runtime-verify/monitor/Wait.h"

namespace indexlint::monitor {
namespace {

constexpr unsigned kHalf = 16;
constexpr uint32_t kLowerHalf = (1U << kHalf) - 1;

/// Zero for no site, and higher for a later one.
uint32_t packActor(uint32_t site, uint32_t rank) { return (site + 1) << kRankBits | rank; }

Actor unpackActor(const Thread &neighbour, uint32_t packed) {
  return {neighbour.blockNumber, packed & ((1U << kRankBits) - 1), (packed >> kRankBits) - 1};
}

/// Counts a thread in, and opens the barrier if it was the last.
void countAtGate(Thread &thread, uint32_t increment) {
  Gate &gate = thread.block->gate;
  raiseTo(gate.highestClock, thread.clock);
  fenceBlock();
  const uint32_t counts = add(gate.counts, increment) + increment;
  const uint32_t waiting = counts & kLowerHalf;
  const uint32_t ended = counts >> kHalf;
  if (waiting == 0 || waiting + ended != thread.run->threadsPerBlock)
    return;

  fenceBlock();
  const Actor first = unpackActor(thread, exchange(gate.firstArrival, 0U));
  if (ended != 0) {
    store(gate.skippedBarrier, first.site + 1);
    record(thread, Event::SkippedBarrier, 0, first, unpackActor(thread, load(gate.furthestLeaver)));
  }
  store(gate.result, waiting << kHalf | exchange(gate.votes, 0U));
  store(gate.epoch, load(gate.highestClock) + 1);
  store(gate.counts, ended << kHalf);
  fenceBlock();
  add(gate.generation, 1U);
}

WideGate &wideGateOf(const Thread &thread) {
  return pointerTo<WideGate>(thread.run->wideGates)[thread.ordinal / thread.run->groupBlocks];
}

/// As `countAtGate`.
void countAtWideGate(Thread &thread, uint64_t increment) {
  constexpr unsigned kWideHalf = 32;
  const Run &run = *thread.run;
  WideGate &gate = wideGateOf(thread);
  raiseTo(gate.highestClock, thread.clock);
  fenceDevice();
  const uint64_t counts = add(gate.counts, increment) + increment;
  const uint64_t ended = counts >> kWideHalf;
  const uint64_t waiting = counts - (ended << kWideHalf);
  if (waiting == 0 || waiting + ended != uint64_t{run.threadsPerBlock} * run.groupBlocks)
    return;
  store(gate.ended, static_cast<uint32_t>(ended));
  store(gate.counts, ended << kWideHalf);
  fenceDevice();
  store(gate.epoch, load(gate.highestClock) + 1);
}

Warp &warpOf(const Thread &thread) { return thread.block->warps[thread.rank / kLanes]; }
uint32_t laneOf(const Thread &thread) { return thread.rank % kLanes; }

bool allWaitWith(const Warp &warp, uint32_t lanes, uint32_t mask) {
  for (; lanes != 0; lanes &= lanes - 1)
    if (load(warp.masks[__builtin_ctz(lanes)]) != mask)
      return false;
  return true;
}

void meetLanes(Thread &thread, uint32_t site, uint32_t mask) {
  Warp &warp = warpOf(thread);
  const uint32_t own = 1U << laneOf(thread);
  store(warp.masks[laneOf(thread)], mask);
  fenceBlock();
  setBits(warp.waiting, own);
  waitUntil(thread, site, [&] {
    const uint32_t waiting = load(warp.waiting);
    if ((waiting & own) == 0)
      return true;
    if (((waiting | load(warp.ended)) & mask) != mask)
      return false;
    fenceBlock();
    return allWaitWith(warp, waiting & mask, mask) &&
           compareExchange(warp.waiting, waiting, waiting & ~mask) == waiting;
  });
  if (thread.isHalted && static_cast<Stop>(load(thread.run->totals.stop) >> 32) == Stop::Deadlock)
    record(thread, Event::WrongMask, 0, thread.at(site), {0, 0, kNoSite});
}

/// Calls `read` with the warp and its lanes that take part, while each of them offers a value.
template <typename Reader>
uint32_t exchangeValues(Thread &thread, uint32_t site, uint32_t mask, uint64_t value, Reader read) {
  if (thread.isHalted)
    return 0;
  Warp &warp = warpOf(thread);
  if ((mask >> laneOf(thread) & 1U) == 0)
    record(thread, Event::WrongMask, 0, thread.at(site), {0, 0, kNoSite});
  mask |= 1U << laneOf(thread);
  store(warp.values[laneOf(thread)], value);
  meetViews(thread, Scope::Warp, false);
  meetLanes(thread, site, mask);
  meetViews(thread, Scope::Warp, true);
  const uint32_t result = read(warp, mask & ~load(warp.ended));
  if (!thread.isHalted)
    meetLanes(thread, site, mask);
  return result;
}

} // namespace

void leaveBlock(Thread &thread) {
  raiseTo(thread.block->gate.furthestLeaver, packActor(thread.lastAccess, thread.rank));
  setBits(warpOf(thread).ended, 1U << laneOf(thread));
  add(thread.block->progress, 1U);
  countAtGate(thread, 1U << kHalf);
  if (thread.run->groupBlocks != 0)
    countAtWideGate(thread, uint64_t{1} << 32);
}

// Other blocks may take long, so it is left to their own waits to find a deadlock.
void monitorWideBarrier(Thread *thread, uint32_t site) {
  if (thread->isHalted)
    return;
  const WideGate &gate = wideGateOf(*thread);
  add(thread->block->progress, 1U);
  meetViews(*thread, Scope::Grid, false);
  countAtWideGate(*thread, 1);
  while (!thread->isHalted && load(gate.epoch) == thread->groupEpoch) {
    pause();
    noticeStop(*thread);
  }
  fenceDevice();
  meetViews(*thread, Scope::Grid, true);
  thread->clock = thread->blockEpoch = thread->groupEpoch = load(gate.epoch);
  if (!thread->isHalted && thread->run->isGroupTheGrid && load(gate.ended) != 0)
    record(*thread, Event::MissedGridBarrier, 0, thread->at(site), {0, 0, kNoSite});
}

uint32_t monitorBarrier(Thread *thread, uint32_t site, uint32_t vote) {
  if (thread->isHalted)
    return 0;
  Gate &gate = thread->block->gate;
  const uint32_t generation = load(gate.generation);
  uint32_t packed = load(gate.firstArrival);
  if (packed == 0)
    packed = compareExchange(gate.firstArrival, 0U, packActor(site, thread->rank));
  if (const Actor first = unpackActor(*thread, packed); packed != 0 && first.site != site) {
    record(*thread, Event::DifferentBarriers, 0, thread->at(site), first);
    record(*thread, Event::DifferentBarriers, 0, first, thread->at(site));
  }
  if (vote != 0)
    add(gate.votes, 1U);
  meetViews(*thread, Scope::Block, false);
  countAtGate(*thread, 1);
  waitUntil(*thread, site, [&] { return load(gate.generation) != generation; });
  meetViews(*thread, Scope::Block, true);
  thread->clock = thread->blockEpoch = load(gate.epoch);
  return load(gate.result);
}

void monitorSyncWarp(Thread *thread, uint32_t site, uint32_t mask) {
  const auto highest = static_cast<uint32_t>(Combination::UnsignedMax);
  thread->clock = thread->warpEpoch =
      monitorCombine(thread, site, mask, highest, thread->clock) + 1;
}

uint32_t monitorShuffle(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode, uint32_t value,
                        uint32_t operand, uint32_t bounds) {
  const uint32_t source = sourceLane(laneOf(*thread), static_cast<Shuffle>(mode), operand, bounds);
  return exchangeValues(*thread, site, mask, value, [&](const Warp &warp, uint32_t lanes) {
    if ((lanes >> source & 1) != 0)
      return static_cast<uint32_t>(load(warp.values[source]));
    record(*thread, Event::AbsentLane, source, thread->at(site), {0, 0, kNoSite});
    return value;
  });
}

uint32_t monitorCombine(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode,
                        uint64_t value) {
  return exchangeValues(*thread, site, mask, value, [&](const Warp &warp, uint32_t lanes) {
    return combineLanes(static_cast<Combination>(mode), lanes, value,
                        [&](int lane) { return load(warp.values[lane]); });
  });
}

} // namespace indexlint::monitor
