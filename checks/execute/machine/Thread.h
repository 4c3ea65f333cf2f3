#pragma once

#include "checks/execute/machine/Shadow.h"
#include "checks/execute/order/Clocks.h"
#include "checks/model/result/Finding.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

struct Frame {
  Bytecode *code = nullptr;
  /// The call that made it; null for a thread's first.
  const Instruction *call = nullptr;
  /// Where its register 0 lies among the thread's.
  uint32_t base = 0;
  bool mayLaunchAfter = false;
};

/// A branch on an unknown value. Both arms are run, and what they leave differently is unknown.
struct Fork {
  const Instruction *branch = nullptr;
  const Instruction *join = nullptr;
  size_t depth = 0;
  /// Numbers the arm that is being run.
  uint32_t arm = 0;
  bool isInSecondArm = false;
  /// Whether a loop has come back to the branch with less known than before.
  bool isToBeRepeated = false;
  uint64_t losses = 0;
  /// What it tests. If that is garbage, so is whatever the arms leave differently.
  Word tested;
  /// The frame's registers at the branch, and of the arms that have come to the join.
  std::vector<Word> atBranch = {};
  std::vector<Word> atJoin = {};
};

enum class Wait : uint8_t {
  Nothing,
  Turn,  ///< Until the other threads have run a little.
  Warp,  ///< For all lanes.
  Lanes, ///< For those in the mask of a warp call.
  Maybe, ///< In code that is not followed, and may hold a barrier.
  Block,
  Grid,
  Gate,
  Change, ///< Until one of the values that it polls has changed.
  Ended,
};

/// What barriers pass on from one thread to the others.
struct Knowledge {
  View<Clock> view = {};
  /// It has gone by a polled value that the run does not know, and so may be ordered in any way.
  bool isBlind = false;
  bool hasAwaitedLaunch = false;
  /// The latest write of another thread that it has tested, and where.
  Shadow::Touch signal = {};
  const Instruction *poll = nullptr;
};

struct Poll {
  const Instruction *site = nullptr;
  uint64_t address = 0;
  unsigned bytes = 0;
  uint64_t bits = 0;
};

/// The target of an asynchronous copy.
struct Flight {
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint32_t thread = 0;
  uint32_t group = 0;
};

/// What a thread has done about order. It starts empty.
struct OrderState {
  /// The times up to which its warp's writes, and its warp's reads, lie before what it does.
  uint32_t writesSeen = 0;
  uint32_t readsSeen = 0;
  Knowledge knowledge;
  /// Whether one of those that it last met held a lock.
  bool sharesLock = false;
  bool isBlindUnlessSpinning = false;
  bool hasTriggered = false;
  /// The address of the lock that it holds, or 0.
  uint64_t lock = 0;
  /// Since it last changed memory; and how often in a row they gave the same.
  std::vector<Poll> polls;
  uint32_t repeats = 0;
  uint32_t clusterArrivals = 0;
  std::vector<Flight> flights;
  uint32_t groupsCommitted = 0;
  uint32_t groupsAwaited = 0;

  bool isUnderLock() const { return lock != 0 || sharesLock; }
};

struct Block;

/// A thread of a kernel, or the host's.
struct Thread : OrderState {
  /// Null on the host.
  Block *block = nullptr;
  std::vector<Word> registers;
  std::vector<Frame> frames;
  std::vector<Fork> forks;
  /// Of the kernel's arguments that are structs.
  std::vector<RegionId> copies;
  const Instruction *next = nullptr;
  Wait wait = Wait::Nothing;
  /// The marks of all that it has branched on.
  uint32_t way = 0;
  /// `threadIdx`, `blockIdx`, `blockDim`, `gridDim` and the cluster's extents.
  std::array<uint32_t, 15> builtins{};
  /// In its block, and then among all that the launch has run, from 1.
  uint32_t rank = 0;
  uint32_t number = 0;
  /// Its last signed overflow.
  const Node *wrap = nullptr;
  /// Under a watcher: the garbage that has chosen its way, and where that ends.
  Word misleading;
  const Instruction *misledUntil = nullptr;
  /// Likewise, for an unknown condition that it has gone by the bits of.
  const Instruction *guessedUntil = nullptr;

  Word *locals() { return registers.data() + frames.back().base; }
  bool isInDoubt() const { return !forks.empty(); }
  ThreadId id() const {
    return {{builtins[3], builtins[4], builtins[5]}, {builtins[0], builtins[1], builtins[2]}};
  }
  /// The call through which it is in a model, whose code users know nothing of; or else null.
  const Node *libraryCall() const {
    const Node *call = nullptr;
    for (const Frame &frame : llvm::reverse(frames)) {
      if (!frame.code->routine->hasModel)
        break;
      call = frame.call->node;
    }
    return call;
  }
  /// Outermost first.
  std::vector<SourceRange> calls() const {
    std::vector<SourceRange> ranges;
    for (const Frame &frame : frames)
      if (frame.call != nullptr && frame.call->node->range.isValid() &&
          !frame.code->routine->hasModel)
        ranges.push_back(frame.call->node->range);
    return ranges;
  }
};

} // namespace indexlint::execute
