#pragma once

#include "checks/execute/machine/Block.h"

namespace indexlint::execute {

/// Which accesses of a launch happen before a thread's next one. Barriers of a warp, a block or the
/// grid are times, since they are many. All else goes by the clocks of model/order/Order.h.
class HappensBefore {
public:
  /// An address that threads signal through. In shared memory it is their cluster's own.
  struct Flag {
    uint64_t address = 0;
    bool isShared = false;
  };

  static uint32_t ordinalOf(uint32_t thread) { return (thread - 1) / kRanks; }
  static uint32_t rankOf(uint32_t thread) { return (thread - 1) % kRanks; }
  static uint32_t numberOf(uint32_t ordinal, uint32_t rank) {
    return (ordinal * kRanks) + rank + 1;
  }
  /// The narrowest that holds both.
  static Scope scopeOf(const Thread &thread, const Shadow::Touch &other);

  void beginLaunch(const Target &target);
  bool isBefore(const Shadow::Touch &earlier, uint64_t address, const Thread &thread, bool isRead);
  /// Whether one more fence of the thread's would put it before.
  bool needsFence(const Shadow::Touch &earlier, const Thread &thread);

  void fence(Thread &thread, Strength strength);
  void signal(Thread &thread, Flag flag, Strength strength);
  void poll(Thread &thread, Flag flag, Strength strength, bool takesLock);
  /// Gives each thread what any of them knows. Null ones are passed over.
  void meet(llvm::ArrayRef<Thread *> threads);
  void arrive(Gate &gate, const Thread &thread);
  /// Ends the gate's phase. Its copies have landed by now.
  void open(Gate &gate);
  void learn(Knowledge &knowledge, const Knowledge &more);

  Clocks clocks;
  /// Moves on at each barrier, fence and poll.
  uint32_t time = 0;
  uint32_t lastGridBarrier = 0;
  /// Whether any thread knows anything, so that barriers have something to pass on.
  bool isInUse = false;

private:
  static constexpr auto kRanks = static_cast<uint32_t>(kMaxThreadsPerBlock);
  class Port;

  bool covers(Clock clock, const Shadow::Touch &earlier, uint64_t address);

  bool hasLockstepWarps = false;
  /// By address, and by the threads that it is for.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Clock> flags;
};

} // namespace indexlint::execute
