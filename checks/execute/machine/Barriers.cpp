#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr auto kLanes = static_cast<uint32_t>(kWarpSize);
constexpr int64_t kStepsOfWait = 6;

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

const Instruction &siteOf(const Thread &waiting) { return *std::prev(waiting.next); }

/// The mask, the value, the lane and the width of its warp call.
const Word *operandsOf(Thread &waiting) { return waiting.locals() + siteOf(waiting).a; }

uint32_t maskOf(Thread &waiting) {
  return static_cast<uint32_t>(operandsOf(waiting)[0].bits) | 1U << waiting.rank % kLanes;
}

Word resultOf(Vote vote, llvm::ArrayRef<Thread *> lanes, uint32_t present) {
  Word ballot;
  for (const auto [lane, each] : llvm::enumerate(lanes))
    if ((present >> lane & 1U) != 0) {
      const Word value = operandsOf(*each)[1];
      ballot = {ballot.bits | (value.bits != 0 ? 1U << lane : 0), ballot.marks | value.marks};
    }
  if (vote == Vote::Any || vote == Vote::All)
    ballot.bits = (vote == Vote::Any ? ballot.bits != 0 : ballot.bits == present) ? 1 : 0;
  return vote != Vote::Other ? ballot : Word{0, ballot.marks | kUnknown};
}

/// What it waits for may be another block's doing, so no barrier may open without it.
bool isHeldUp(const Thread &thread) {
  return thread.wait == Wait::Grid || thread.wait == Wait::Gate || thread.wait == Wait::Change;
}

} // namespace

void Machine::waitAt(Thread &thread, const Instruction &instruction) {
  const Node &node = *instruction.node;
  if (grid == nullptr)
    return;
  fuel -= kStepsOfWait;
  const bool isCall = node.op == Op::Warp;
  if (watcher && (isCall || node.op == Op::Barrier)) {
    isAbandoned |= watcher->observes && watcher->observes(node.range, {}, 0);
    for (const Word each : llvm::ArrayRef(thread.locals() + instruction.a, instruction.b))
      if (watcher->isAlone && each.isGarbage())
        useGarbage(thread, node, each);
  }
  if (watcher && watcher->isAlone)
    return;
  if (!isCall && node.op != Op::Barrier) {
    const auto cooperation =
        static_cast<Cooperation>(node.op == Op::Call ? node.detail : node.value);
    thread.block->mayBeOrdered = true;
    mayBeOrderedAcrossBlocks |= cooperation == Cooperation::AnyThreads;
    thread.wait = Wait::Maybe;
  } else if (isCall) {
    const Word mask = operandsOf(thread)[0];
    thread.wait = mask.isKnown() ? Wait::Lanes : Wait::Turn;
    if (mask.isKnown() && maskOf(thread) != static_cast<uint32_t>(mask.bits))
      report(thread, Replay::Fault::WarpMask, node, mask);
  } else if (const bool isPartial = static_cast<BarrierKind>(node.value) == BarrierKind::Partial;
             static_cast<Scope>(node.detail) == Scope::Warp) {
    thread.wait = isPartial ? Wait::Turn : Wait::Warp;
  } else if (const auto scope = static_cast<Scope>(node.detail); isPartial) {
    // Which threads meet there is not followed.
    isAbandoned |= !watcher;
    thread.wait = Wait::Turn;
  } else if (scope == Scope::Cluster && thread.block->cluster->blocks.size() > 1) {
    passClusterBarrier(thread, GateOp::ClusterArrive);
    passClusterBarrier(thread, GateOp::ClusterWait);
  } else {
    thread.wait = scope == Scope::Grid && !watcher ? Wait::Grid : Wait::Block;
  }
  isAbandoned |= thread.isInDoubt();
}

void Machine::exchange(llvm::ArrayRef<Thread *> lanes, uint32_t present) {
  std::array<Word, kLanes> results;
  for (const auto [lane, thread] : llvm::enumerate(lanes)) {
    if ((present >> lane & 1U) == 0)
      continue;
    const Instruction &site = siteOf(*thread);
    const Word *given = operandsOf(*thread);
    const auto op = static_cast<WarpOp>(site.node->detail);
    const uint32_t source = sourceLane(op, lane, given[2].bits, given[3].bits);
    if (op == WarpOp::Meet)
      results[lane] = resultOf(static_cast<Vote>(site.node->value), lanes, present);
    else if (!given[2].isKnown() || !given[3].isKnown())
      results[lane] = kUnknownWord;
    else if ((present >> source & 1U) != 0)
      results[lane] = operandsOf(*lanes[source])[1];
    else
      results[lane] = garbageFrom(*thread, site, {source}, 0);
  }
  for (const auto [lane, thread] : llvm::enumerate(lanes))
    if ((present >> lane & 1U) != 0) {
      const Instruction &site = siteOf(*thread);
      thread->locals()[site.to] = {extended(results[lane].bits, site.node->type),
                                   results[lane].marks};
      thread->wait = Wait::Nothing;
    }
}

bool Machine::releaseInWarp(llvm::ArrayRef<Thread *> lanes) {
  const auto those = [&](auto isWanted) {
    uint32_t mask = 0;
    for (const auto [lane, thread] : llvm::enumerate(lanes))
      mask |= thread != nullptr && isWanted(*thread) ? 1U << lane : 0;
    return mask;
  };
  const uint32_t alive = those([](Thread &) { return true; });
  bool isMoving = false;
  for (Thread *thread : lanes) {
    if (thread == nullptr || thread->wait != Wait::Lanes)
      continue;
    const uint32_t mask = maskOf(*thread);
    if (const uint32_t present =
            those([&](Thread &each) { return each.wait == Wait::Lanes && maskOf(each) == mask; });
        present == (mask & alive)) {
      exchange(lanes, present);
      isMoving = true;
    }
  }
  if (those([](Thread &each) { return each.wait == Wait::Change; }) != 0)
    return isMoving;
  uint32_t going = those([](Thread &each) { return each.wait == Wait::Turn; });
  // Where the other lanes are held up for good, the warp call that follows tells of it.
  if (going == 0 && !isMoving && those(isHeldUp) == 0)
    going = those([](Thread &each) { return each.wait == Wait::Warp; });
  if (going == 0)
    return isMoving;
  const uint32_t time = ++order.time;
  llvm::SmallVector<Thread *, kLanes> met;
  for (const auto [lane, thread] : llvm::enumerate(lanes)) {
    if ((going >> lane & 1U) == 0)
      continue;
    const Node &node = *siteOf(*thread).node;
    thread->wait = Wait::Nothing;
    thread->readsSeen = time;
    met.push_back(thread);
    if (node.op != Op::Barrier || static_cast<BarrierKind>(node.value) != BarrierKind::Exchange)
      thread->writesSeen = time;
  }
  order.meet(met);
  return true;
}

void Machine::releaseBlock(Block &block) {
  const Thread *first = nullptr;
  for (Thread *thread : block.living) {
    if (thread == nullptr)
      continue;
    first = first != nullptr ? first : thread;
    if (const Node &own = *siteOf(*thread).node;
        own.range != siteOf(*first).node->range && !block.mayBeOrdered && !watcher) {
      if (Fault *fault = report(*first, Replay::Fault::DivergentBarrier, *siteOf(*first).node)) {
        fault->other = &own;
        fault->otherThread = thread->id();
      }
      isAbandoned = true;
    }
    thread->wait = Wait::Nothing;
  }
  block.lastBarrier = ++order.time;
  order.meet(block.living);
}

bool Machine::release(Block &block) {
  const llvm::ArrayRef<Thread *> living = block.living;
  fuel -= static_cast<int64_t>(living.size());
  if (wakeSpinners(block, false))
    return true;
  bool isMoving = false;
  for (llvm::ArrayRef<Thread *> rest = living; !rest.empty();
       rest = rest.drop_front(std::min<size_t>(kLanes, rest.size())))
    isMoving |= releaseInWarp(rest.take_front(kLanes));
  if (isMoving)
    return true;
  for (Thread *thread : living)
    if (thread != nullptr && thread->wait == Wait::Maybe) {
      thread->wait = Wait::Nothing;
      isMoving = true;
    }
  if (isMoving) {
    block.lastBarrier = ++order.time;
    order.meet(block.living);
    return true;
  }
  if (llvm::any_of(living, [](const Thread *each) { return each != nullptr && isHeldUp(*each); }))
    return false;
  bool isStuck = false;
  for (Thread *thread : living)
    if (thread != nullptr && thread->wait == Wait::Lanes) {
      isStuck = true;
      if (!block.mayBeOrdered)
        report(*thread, Replay::Fault::WarpMask, *siteOf(*thread).node, operandsOf(*thread)[0]);
    }
  isAbandoned |= isStuck;
  if (!isStuck)
    releaseBlock(block);
  return !isStuck;
}

bool Machine::releaseGrid(bool areAllBlocks) {
  std::vector<Thread *> all;
  for (Cluster &cluster : resident)
    for (const Block &block : cluster.blocks)
      llvm::copy_if(block.living, std::back_inserter(all),
                    [](const Thread *each) { return each != nullptr; });
  if (llvm::any_of(all, [](const Thread *each) { return each->wait != Wait::Grid; }))
    return false;
  // The blocks that were not run have written their share by now.
  if (!areAllBlocks)
    passOver(grid->kernel, grid->arguments);
  order.lastGridBarrier = ++order.time;
  order.meet(all);
  for (Thread *thread : all) {
    thread->wait = Wait::Nothing;
    thread->block->isStalled = false;
  }
  return true;
}

} // namespace indexlint::execute
