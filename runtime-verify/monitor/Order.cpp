// Fences, flags and barriers that count arrivals, by the rules of checks/model/order/Order.h.

#include "runtime-verify/monitor/Wait.h"

namespace indexlint::monitor {
namespace {

enum class Agent : uint8_t { Thread, Warp, Block, Group };

uint32_t hashOf(uint64_t key, uint32_t count) { return firstSlot(key + 1, count); }

uint32_t slotOf(const Run &run, Agent agent, uint32_t ordinal, uint32_t rank) {
  if (agent == Agent::Group)
    ordinal /= run.groupBlocks != 0 ? run.groupBlocks : 1;
  if (agent != Agent::Thread)
    rank = agent == Agent::Warp ? rank / kLanes : 0;
  return hashOf((uint64_t{ordinal} << kRankBits | rank) << 2 | static_cast<uint64_t>(agent),
                kClockSlots);
}

/// What a `View` asks for. Any clock may be one that other threads use too.
class Port {
public:
  explicit Port(Thread &thread, uint64_t flag = 0) : thread(thread), flag(flag) {}

  static void join(Clock &clock, const Clock &other) {
    for (uint32_t slot = 0; slot < kClockSlots; ++slot)
      raise(clock.times[slot], load(other.times[slot]));
  }

  void addOwn(Clock &clock) {
    const uint32_t times[] = {++thread.clock, thread.warpEpoch, thread.blockEpoch,
                              thread.groupEpoch};
    for (uint32_t agent = 0; agent <= static_cast<uint32_t>(Agent::Group); ++agent) {
      uint32_t &time =
          clock.times[slotOf(*thread.run, static_cast<Agent>(agent), thread.ordinal, thread.rank)];
      time = time < times[agent] ? times[agent] : time;
    }
  }

  void publish(Scope scope, const Clock &clock) { join(clockOf(scope), clock); }
  void fetch(Scope scope, Clock &clock) { join(clock, clockOf(scope)); }

private:
  static void raise(uint32_t &time, uint32_t other) {
    if (other != 0 && other > load(time))
      raiseTo(time, other);
  }

  /// A cluster's flags are kept as the grid's.
  Clock &clockOf(Scope scope) const {
    const Run &run = *thread.run;
    const bool isOfBlock =
        scope == Scope::Block ||
        (regionAt(flag) < run.regionCount &&
         pointerTo<const Region>(run.regions)[regionAt(flag)].storage == Storage::PerBlock);
    const uint64_t group = isOfBlock ? uint64_t{thread.ordinal} + 1 : 0;
    return pointerTo<Clock>(
        run.flags)[hashOf(flag ^ group << (kRegionShift - kOrdinalBits), kFlagSlots)];
  }

  Thread &thread;
  uint64_t flag;
};

/// A barrier that counts arrivals is one word: its phase, the arrivals it takes, and those so far.
constexpr unsigned kCountBits = 20;
constexpr uint64_t kCountMask = (uint64_t{1} << kCountBits) - 1;

uint64_t phaseOf(uint64_t state) { return state >> 2 * kCountBits; }

/// With `expected`, the barrier takes so many from now on. Returns the phase.
uint64_t arrive(Thread &thread, uint64_t &state, uint64_t flag, uint64_t arrivals,
                uint64_t expected) {
  signalFlag(thread, flag, {Scope::Grid, Ordering::Release});
  fenceDevice();
  add(thread.block->progress, 1U);
  for (uint64_t old = load(state);; old = load(state)) {
    const uint64_t wanted = expected != 0 ? expected : old >> kCountBits & kCountMask;
    const uint64_t count = (old & kCountMask) + arrivals;
    const uint64_t phase = phaseOf(old) + (count >= wanted ? 1 : 0);
    if (compareExchange(state, old,
                        (phase << kCountBits | wanted) << kCountBits |
                            (count >= wanted ? 0 : count)) == old)
      return phaseOf(old);
  }
}

void awaitPhase(Thread &thread, uint32_t site, const uint64_t &state, uint64_t flag,
                uint64_t phase) {
  waitUntil(thread, site, [&] { return (phaseOf(load(state)) + phase) % 2 != 0; });
  fenceDevice();
  pollFlag(thread, flag, {Scope::Grid, Ordering::Acquire}, false);
}

} // namespace

bool hasSeen(const Thread &thread, uint32_t ordinal, uint32_t rank, uint32_t clock) {
  for (uint32_t agent = 0; agent <= static_cast<uint32_t>(Agent::Group); ++agent)
    if (clock <
        thread.view->seen.times[slotOf(*thread.run, static_cast<Agent>(agent), ordinal, rank)])
      return true;
  return false;
}

void signalFlag(Thread &thread, uint64_t flag, Strength strength) {
  if (thread.view == nullptr)
    return;
  Port port(thread, flag);
  thread.view->signal(port, strength);
  fenceDevice();
}

void pollFlag(Thread &thread, uint64_t flag, Strength strength, bool takesLock) {
  if (thread.view == nullptr)
    return;
  fenceDevice();
  Port port(thread, flag);
  thread.view->poll(port, strength, takesLock);
}

void meetViews(Thread &thread, Scope scope, bool hasMet) {
  if (thread.view == nullptr)
    return;
  auto *views = reinterpret_cast<View<Clock> *>(thread.blockMemory + thread.run->blockViewsOffset);
  View<Clock> &common = scope > Scope::Block
                            ? *pointerTo<View<Clock>>(thread.run->wideView)
                            : views[scope == Scope::Warp ? 1 + thread.rank / kLanes : 0];
  Port port(thread);
  (hasMet ? *thread.view : common).meet(port, hasMet ? common : *thread.view);
}

void monitorFence(Thread *thread, uint32_t /*site*/, uint32_t scope, uint32_t ordering) {
  fenceDevice();
  if (Port port(*thread); thread->view != nullptr)
    thread->view->fence(port, {static_cast<Scope>(scope), static_cast<Ordering>(ordering)});
}

void monitorPoll(Thread *thread, uint32_t site, uint64_t standIn) {
  const Site &access = pointerTo<const Site>(thread->run->sites)[site];
  pollFlag(*thread, standIn, {access.scope}, access.takesLock);
}

uint64_t monitorGate(Thread *thread, uint32_t site, uint32_t step, uint64_t gate, uint64_t number) {
  const auto which = static_cast<GateStep>(step);
  const bool isNamed = which == GateStep::NamedArrive || which == GateStep::NamedSync;
  // A named barrier's flag lies where no region does, and is its block's own.
  const uint64_t flag =
      isNamed ? uint64_t{thread->ordinal} * kNamedBarriers + gate % kNamedBarriers : gate;
  uint64_t *state =
      isNamed ? &thread->block->namedBarriers[gate % kNamedBarriers] : gateAt(*thread, site, gate);
  if (thread->isHalted || state == nullptr)
    return 0;
  uint64_t phase = number;
  if (which == GateStep::Init)
    store(*state, number << kCountBits);
  else if (which == GateStep::Arrive)
    phase = arrive(*thread, *state, flag, number, 0);
  else if (isNamed)
    phase = arrive(*thread, *state, flag, 1, number != 0 ? number : thread->run->threadsPerBlock);
  if (which == GateStep::Wait || which == GateStep::NamedSync)
    awaitPhase(*thread, site, *state, flag, phase);
  return phase;
}

} // namespace indexlint::monitor
