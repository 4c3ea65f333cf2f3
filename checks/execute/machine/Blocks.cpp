#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::execute {
namespace {

constexpr auto kRanks = static_cast<uint32_t>(kMaxThreadsPerBlock);
constexpr auto kLanes = static_cast<uint32_t>(kWarpSize);
constexpr int64_t kStepsOfThread = 12;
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

} // namespace

void Machine::beginLaunch(const Grid &launched) {
  writable = writableBy(launched.kernel, launched.arguments);
  for (const RegionId id : writable)
    memory[id].isWatched = !watcher;
  grid = &launched;
  dynamicShared = memory.add(
      {.space = MemorySpace::Shared, .bytes = launched.sharedBytes, .isWatched = !watcher},
      kUnsetByte);
  isUncertain = mayBeOrderedAcrossBlocks = false;
  ways = 0;
  chosenElements.clear();
}

void Machine::endLaunch(bool isWhole) {
  for (const RegionId id : writable)
    memory[id].isWatched = false;
  memory.release(std::exchange(dynamicShared, 0));
  const Grid &launched = *std::exchange(grid, nullptr);
  if (!isWhole)
    passOver(launched.kernel, launched.arguments);
  isAbandoned = false;
  shadow.clear();
  addressMarks.clear();
  blocksRun.clear();
  origins.clear();
}

void Machine::beginBlock(const Triple &blockIdx) {
  blocksRun.push_back(blockIdx);
  blockStart = lastBlockBarrier = ++time;
  isAbandoned = mayBeOrdered = false;
  for (const RegionId id :
       llvm::concat<RegionId>(sharedVariables, llvm::MutableArrayRef(dynamicShared)))
    memory.fill(addressOf(id), memory[id].bytes, kUnsetByte);
}

void Machine::start(Thread &thread, const ThreadId &which) {
  auto *builtin = thread.builtins.begin();
  for (const Triple &triple : {which.threadIdx, which.blockIdx, grid->threads, grid->blocks})
    builtin =
        llvm::transform(triple, builtin, [](int64_t each) { return static_cast<uint32_t>(each); });
  const auto [x, y, z] = which.threadIdx;
  thread.rank = static_cast<uint32_t>((((z * grid->threads[1]) + y) * grid->threads[0]) + x);
  thread.number = (static_cast<uint32_t>(blocksRun.size() - 1) * kRanks) + thread.rank + 1;
  thread.way = grid->marks;
  thread.wait = Wait::Nothing;
  thread.writesSeen = thread.readsSeen = 0;
  fuel -= kStepsOfThread;
  Bytecode &code = table.codeAt(grid->kernel);
  llvm::SmallVector<Word, 8> arguments(grid->arguments.begin(), grid->arguments.end());
  for (const auto [position, parameter] : llvm::enumerate(code.routine->parameters)) {
    const Memory::Region *original = parameter.layout && arguments[position].isKnown()
                                         ? memory.find(arguments[position].bits)
                                         : nullptr;
    if (original == nullptr)
      continue;
    const uint64_t bytes = table.linker.program(code.routine.unit).layouts[*parameter.layout].bytes;
    const bool isWhole = original->holds(offsetOf(arguments[position].bits), bytes);
    const Variable &variable = code.routine->locals[position];
    const RegionId own = thread.copies.emplace_back(memory.add({.space = MemorySpace::Local,
                                                                .bytes = bytes,
                                                                .name = variable.name,
                                                                .origin = variable.range},
                                                               kUnknownByte));
    if (isWhole)
      memory.copy(addressOf(own), arguments[position].bits, bytes);
    arguments[position] = {addressOf(own)};
  }
  enter(thread, code, arguments, nullptr);
}

void Machine::runThread(const ThreadId &which) {
  beginBlock(which.blockIdx);
  Thread thread;
  start(thread, which);
  resume(thread);
  end(thread);
  isUncertain |= fuel <= 0;
}

bool Machine::runBlock(const Triple &blockIdx) {
  beginBlock(blockIdx);
  const Triple &sides = grid->threads;
  const auto count = static_cast<uint32_t>(sides[0] * sides[1] * sides[2]);
  const auto goesOn = [&] { return fuel > 0 && !isAbandoned && !hasHalted; };
  living.assign(count, nullptr);
  size_t waiting = 0;
  // The last thread goes second, since the steps may not last until its turn.
  for (uint32_t turn = 0; turn < count && goesOn(); ++turn) {
    const uint32_t rank = turn < 2 ? turn * (count - 1) : turn - 1;
    Thread &thread = waiting < threads.size() ? threads[waiting] : threads.emplace_back();
    start(thread,
          {blockIdx, {rank % sides[0], rank / sides[0] % sides[1], rank / sides[0] / sides[1]}});
    resume(thread);
    if (thread.wait != Wait::Ended) {
      living[rank] = &thread;
      ++waiting;
    }
  }
  while (waiting > 0 && goesOn() && release())
    for (Thread *&thread : living) {
      if (thread == nullptr || thread->wait != Wait::Nothing)
        continue;
      resume(*thread);
      if (thread->wait == Wait::Ended) {
        thread = nullptr;
        --waiting;
      }
    }
  for (Thread *thread : living)
    if (thread != nullptr)
      end(*thread);
  return waiting == 0 && goesOn();
}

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
    mayBeOrdered = true;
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
  } else {
    // Which threads meet there is not followed, and other blocks are not running.
    isAbandoned |= !watcher && (isPartial || static_cast<Scope>(node.detail) == Scope::Grid);
    thread.wait = isPartial ? Wait::Turn : Wait::Block;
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
  uint32_t going = those([](Thread &each) { return each.wait == Wait::Turn; });
  // Where the other lanes are held up for good, the warp call that follows tells of it.
  if (going == 0 && !isMoving)
    going = those([](Thread &each) { return each.wait == Wait::Warp; });
  time += going != 0 ? 1 : 0;
  for (const auto [lane, thread] : llvm::enumerate(lanes)) {
    if ((going >> lane & 1U) == 0)
      continue;
    const Node &node = *siteOf(*thread).node;
    thread->wait = Wait::Nothing;
    thread->readsSeen = time;
    if (node.op != Op::Barrier || static_cast<BarrierKind>(node.value) != BarrierKind::Exchange)
      thread->writesSeen = time;
  }
  return isMoving || going != 0;
}

void Machine::releaseBlock() {
  const Thread *first = nullptr;
  for (Thread *thread : living) {
    if (thread == nullptr)
      continue;
    first = first != nullptr ? first : thread;
    if (const Node &own = *siteOf(*thread).node;
        own.range != siteOf(*first).node->range && !mayBeOrdered && !watcher) {
      if (Fault *fault = report(*first, Replay::Fault::DivergentBarrier, *siteOf(*first).node)) {
        fault->other = &own;
        fault->otherThread = thread->id();
      }
      isAbandoned = true;
    }
    thread->wait = Wait::Nothing;
  }
  lastBlockBarrier = ++time;
}

bool Machine::release() {
  fuel -= static_cast<int64_t>(living.size());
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
    lastBlockBarrier = ++time;
    return true;
  }
  bool isStuck = false;
  for (Thread *thread : living)
    if (thread != nullptr && thread->wait == Wait::Lanes) {
      isStuck = true;
      if (!mayBeOrdered)
        report(*thread, Replay::Fault::WarpMask, *siteOf(*thread).node, operandsOf(*thread)[0]);
    }
  if (isStuck)
    return false;
  releaseBlock();
  return true;
}

} // namespace indexlint::execute
