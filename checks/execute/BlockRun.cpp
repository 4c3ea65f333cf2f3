#include "checks/execute/BlockRun.h"

#include "checks/model/program/Target.h"
#include "checks/support/process/Fibres.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::execute {
namespace {

constexpr auto kLanes = static_cast<uint32_t>(kWarpSize);

uint32_t sourceLane(WarpOp op, uint32_t lane, uint32_t operand, uint32_t width) {
  width = std::clamp(width, 1U, kLanes);
  const uint32_t first = lane - (lane % width);
  const uint32_t delta = operand % kLanes;
  if (op == WarpOp::Index)
    return first + (operand % width);
  if (op == WarpOp::Up)
    return lane >= first + delta ? lane - delta : lane;
  const uint32_t source = op == WarpOp::Down ? lane + delta : lane ^ delta;
  return source < first + width ? source : lane;
}

class BlockRun : Interpreter::Scheduler {
public:
  BlockRun(Interpreter &interpreter, llvm::ArrayRef<SourceRange> sites, size_t count)
      : interpreter(interpreter), sites(sites), threads(count), living(count) {
    interpreter.scheduler = this;
    interpreter.regions.keepsAll = true;
    interpreter.isSuspect = [this](SourceRange read, Word address, uint64_t) {
      return isSuspect(read) && this->interpreter.regions.isUnset(address);
    };
  }

  bool run(const Triple &blockIdx, const Triple &extents) {
    const auto hasSeenEnough = [&](SourceRange, Word, uint64_t) { return isOver(); };
    const auto life = [&](uint32_t own) {
      rank = own;
      interpreter.run(
          {blockIdx,
           {own % extents[0], own / extents[0] % extents[1], own / extents[0] / extents[1]}},
          hasSeenEnough);
      threads[own].hasEnded = true;
      --living;
      ++progress;
    };
    return !llvm::errorToBool(support::runFibres(1, threads.size(), life)) &&
           (hasBadMask || interpreter.hasUsedGarbage);
  }

private:
  struct Thread {
    bool hasEnded = false;
    /// The warp call at which it waits.
    const Node *call = nullptr;
    llvm::ArrayRef<Word> operands;
    Word result;
  };

  bool isOver() const { return isStuck || hasBadMask || interpreter.hasUsedGarbage; }
  bool isSuspect(SourceRange read) const { return llvm::is_contained(sites, read); }

  void waitUntil(llvm::function_ref<bool()> isDone) {
    const uint32_t own = rank;
    ++progress;
    for (unsigned idleRounds = 0; !isOver() && !isDone();) {
      const uint64_t before = progress;
      support::pauseFibre();
      rank = own;
      idleRounds = progress == before ? idleRounds + 1 : 0;
      if (idleRounds < 2)
        continue;
      isStuck = true;
      hasBadMask = llvm::any_of(threads, [&](const Thread &each) {
        return each.call != nullptr && isSuspect(each.call->range) && !each.operands[0].isInvented;
      });
    }
    ++progress;
  }

  void waitForBlock() {
    const uint64_t round = rounds;
    ++waiting;
    waitUntil([&] {
      if (rounds == round && waiting >= living) {
        waiting = 0;
        ++rounds;
      }
      return rounds != round;
    });
  }

  /// A mask that the run has made up is taken for the lane alone.
  uint32_t maskOf(uint32_t which) const {
    const Word mask = threads[which].operands[0];
    return (mask.isInvented ? 0 : static_cast<uint32_t>(mask.bits)) | 1U << which % kLanes;
  }

  Word resultFor(uint32_t which, llvm::ArrayRef<uint32_t> present) const {
    const Thread &thread = threads[which];
    const auto op = static_cast<WarpOp>(thread.call->detail);
    if (op == WarpOp::Meet)
      return {0, 0, true, llvm::any_of(present, [&](uint32_t each) {
                return threads[each].operands[1].isGarbage;
              })};
    if (thread.operands[0].isInvented || thread.operands[2].isInvented ||
        thread.operands[3].isInvented)
      return kInvented;
    const uint32_t source =
        which - (which % kLanes) +
        sourceLane(op, which % kLanes, thread.operands[2].bits, thread.operands[3].bits);
    return llvm::is_contained(present, source) ? threads[source].operands[1]
                                               : Word{0, 0, true, isSuspect(thread.call->range)};
  }

  /// Completes the call of the current thread, if all the living lanes of its mask have made it.
  bool exchange() {
    const uint32_t mask = maskOf(rank);
    const uint32_t first = rank - (rank % kLanes);
    llvm::SmallVector<uint32_t, kLanes> present;
    for (const uint32_t other :
         llvm::seq(first, std::min<uint32_t>(first + kLanes, threads.size()))) {
      if ((mask >> (other - first) & 1U) == 0 || threads[other].hasEnded)
        continue;
      if (threads[other].call == nullptr || maskOf(other) != mask)
        return false;
      present.push_back(other);
    }
    for (const uint32_t each : present)
      threads[each].result = resultFor(each, present);
    for (const uint32_t each : present)
      threads[each].call = nullptr;
    return true;
  }

  Word meet(const Node &node, llvm::ArrayRef<Word> operands) override {
    if (node.op == Op::Barrier) {
      // Lanes that take turns at each of a warp's barriers stay in step.
      if (static_cast<Scope>(node.detail) == Scope::Warp ||
          static_cast<BarrierKind>(node.value) == BarrierKind::Partial)
        waitUntil([isFirst = true]() mutable { return !std::exchange(isFirst, false); });
      else
        waitForBlock();
      return kInvented;
    }
    Thread &own = threads[rank];
    own.call = &node;
    own.operands = operands;
    hasBadMask |= isSuspect(node.range) && !operands[0].isInvented &&
                  maskOf(rank) != static_cast<uint32_t>(operands[0].bits);
    waitUntil([&] { return own.call == nullptr || exchange(); });
    own.call = nullptr;
    return own.result;
  }

  Interpreter &interpreter;
  llvm::ArrayRef<SourceRange> sites;
  std::vector<Thread> threads;
  uint32_t rank = 0;
  size_t living;
  size_t waiting = 0;
  uint64_t rounds = 0;
  uint64_t progress = 0;
  bool isStuck = false;
  bool hasBadMask = false;
};

} // namespace

bool blockShowsFault(Interpreter &interpreter, const Triple &blockIdx, const Triple &extents,
                     llvm::ArrayRef<SourceRange> sites) {
  const int64_t count = extents[0] * extents[1] * extents[2];
  return count > 0 && count <= kMaxThreadsPerBlock &&
         BlockRun(interpreter, sites, count).run(blockIdx, extents);
}

} // namespace indexlint::execute
