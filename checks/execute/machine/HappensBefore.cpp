#include "checks/execute/machine/HappensBefore.h"

namespace indexlint::execute {
namespace {

constexpr auto kLanes = static_cast<uint32_t>(kWarpSize);

/// An address stands for the atomic and volatile writes to it: who has read it has seen those.
enum class Agent : uint8_t { Thread, Warp, Block, Address };

uint64_t agentOf(Agent kind, uint64_t number) { return number << 2 | static_cast<uint64_t>(kind); }
uint32_t warpOf(uint32_t thread) { return (thread - 1) / kLanes; }

} // namespace

/// What a `View` asks for.
class HappensBefore::Port {
public:
  Port(HappensBefore &order, const Thread &thread, Flag flag = {})
      : order(order), thread(thread), flag(flag) {}

  void join(Clock &clock, Clock other) { order.clocks.join(clock, other); }

  void addOwn(Clock &clock) {
    order.isInUse = true;
    const Block &block = *thread.block;
    if (block.lastBarrier > block.cluster->start)
      add(clock, agentOf(Agent::Block, block.ordinal), block.lastBarrier);
    if (thread.readsSeen > block.lastBarrier)
      add(clock, agentOf(Agent::Warp, warpOf(thread.number)), thread.readsSeen);
    add(clock, agentOf(Agent::Thread, thread.number), ++order.time);
  }

  void publish(Scope scope, Clock clock) {
    if (clock != 0)
      join(order.flags[keyOf(scope)], clock);
  }
  void fetch(Scope scope, Clock &clock) { join(clock, order.flags.lookup(keyOf(scope))); }
  void add(Clock &clock, uint64_t agent, uint32_t time) {
    join(clock, order.clocks.entry(agent, time));
  }

private:
  std::pair<uint64_t, uint64_t> keyOf(Scope scope) const {
    uint64_t group = thread.block->cluster->blocks.front().ordinal;
    if (scope == Scope::Block)
      group = thread.block->ordinal;
    else if (scope == Scope::Grid && !flag.isShared)
      group = 0;
    return {flag.address, group << 2 | static_cast<uint64_t>(scope)};
  }

  HappensBefore &order;
  const Thread &thread;
  Flag flag;
};

Scope HappensBefore::scopeOf(const Thread &thread, const Shadow::Touch &other) {
  const uint32_t ordinal = ordinalOf(other.thread);
  if (ordinal == thread.block->ordinal)
    return warpOf(other.thread) == warpOf(thread.number) ? Scope::Warp : Scope::Block;
  const std::vector<Block> &cluster = thread.block->cluster->blocks;
  return ordinal - cluster.front().ordinal < cluster.size() ? Scope::Cluster : Scope::Grid;
}

// Time goes on, since shared memory and its shadow are used again.
void HappensBefore::beginLaunch(const Target &target) {
  hasLockstepWarps = target.hasLockstepWarps;
  if (!std::exchange(isInUse, false))
    return;
  clocks = {};
  flags.clear();
}

bool HappensBefore::covers(Clock clock, const Shadow::Touch &earlier, uint64_t address) {
  const std::array agents{agentOf(Agent::Address, address), agentOf(Agent::Thread, earlier.thread),
                          agentOf(Agent::Warp, warpOf(earlier.thread)),
                          agentOf(Agent::Block, ordinalOf(earlier.thread))};
  return clock != 0 &&
         clocks.covers(clock, llvm::ArrayRef(agents).drop_front(earlier.isStrong ? 0 : 1),
                       earlier.time);
}

bool HappensBefore::isBefore(const Shadow::Touch &earlier, uint64_t address, const Thread &thread,
                             bool isRead) {
  if (earlier.thread == thread.number || earlier.time < lastGridBarrier)
    return true;
  const Scope scope = scopeOf(thread, earlier);
  return (scope <= Scope::Block && earlier.time < thread.block->lastBarrier) ||
         (scope == Scope::Warp &&
          (hasLockstepWarps || earlier.time < (isRead ? thread.readsSeen : thread.writesSeen))) ||
         covers(thread.knowledge.view.seen, earlier, address);
}

bool HappensBefore::needsFence(const Shadow::Touch &earlier, const Thread &thread) {
  return llvm::any_of(thread.knowledge.view.found,
                      [&](Clock clock) { return covers(clock, earlier, 0); });
}

void HappensBefore::fence(Thread &thread, Strength strength) {
  Port port(*this, thread);
  thread.knowledge.view.fence(port, strength);
}

void HappensBefore::signal(Thread &thread, Flag flag, Strength strength) {
  Port port(*this, thread, flag);
  thread.knowledge.view.signal(port, strength);
  // What follows a signal is not what its fence was for.
  time += thread.knowledge.view.released[0] != 0 ? 1 : 0;
}

void HappensBefore::poll(Thread &thread, Flag flag, Strength strength, bool takesLock) {
  isInUse = true;
  Port port(*this, thread, flag);
  thread.knowledge.view.poll(port, strength, takesLock);
  port.add(thread.knowledge.view.seen, agentOf(Agent::Address, flag.address), ++time);
}

void HappensBefore::learn(Knowledge &knowledge, const Knowledge &more) {
  knowledge.view.meet(clocks, more.view);
  knowledge.isBlind |= more.isBlind;
  knowledge.hasAwaitedLaunch |= more.hasAwaitedLaunch;
  if (more.poll != nullptr && more.signal.time >= knowledge.signal.time) {
    knowledge.poll = more.poll;
    knowledge.signal = more.signal;
  }
}

void HappensBefore::meet(llvm::ArrayRef<Thread *> threads) {
  if (!isInUse)
    return;
  clocks.work += static_cast<int64_t>(2 * threads.size());
  Knowledge all;
  for (const Thread *thread : threads)
    if (thread != nullptr)
      learn(all, thread->knowledge);
  const bool hasLock =
      llvm::any_of(threads, [](const Thread *each) { return each != nullptr && each->lock != 0; });
  for (Thread *thread : threads)
    if (thread != nullptr) {
      thread->knowledge = all;
      thread->sharesLock = hasLock && thread->lock == 0;
    }
}

void HappensBefore::arrive(Gate &gate, const Thread &thread) {
  learn(gate.arrived, thread.knowledge);
  Port(*this, thread).addOwn(gate.arrived.view.seen);
}

void HappensBefore::open(Gate &gate) {
  View<Clock> &view = gate.arrived.view;
  for (const Flight &flight : std::exchange(gate.flights, {}))
    clocks.join(view.seen, clocks.entry(agentOf(Agent::Thread, flight.thread), ++time));
  // A barrier is also a fence of its block.
  clocks.join(view.released[0], view.seen);
  gate.passed = gate.arrived;
  ++gate.phase;
}

} // namespace indexlint::execute
