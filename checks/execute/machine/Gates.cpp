// Barriers that count arrivals, and the asynchronous copies that threads wait for.

#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

void Machine::land(const Flight &flight) {
  shadow.forEachCell(flight.address, flight.bytes, [&](Shadow::Cell &cell) {
    if (cell.write.isInFlight && cell.write.thread == flight.thread) {
      cell.write.isInFlight = false;
      cell.write.time = order.time;
    }
  });
}

void Machine::awaitGroups(Thread &thread, uint32_t groups) {
  thread.groupsAwaited = std::clamp(groups, thread.groupsAwaited, thread.groupsCommitted);
  std::erase_if(thread.flights, [&](const Flight &flight) {
    const bool isDone = flight.group < thread.groupsAwaited;
    if (isDone)
      land(flight);
    return isDone;
  });
}

void Machine::open(Gate &gate) {
  llvm::for_each(gate.flights, [&](const Flight &flight) { land(flight); });
  order.open(gate);
  gate.missing = gate.expected;
  for (Thread *thread : std::exchange(gate.waiters, {})) {
    order.learn(thread->knowledge, gate.passed);
    thread->wait = Wait::Nothing;
    thread->block->isStalled = false;
  }
}

void Machine::arrive(Thread &thread, Gate &gate, int64_t arrivals) {
  if (arrivals != 0)
    order.arrive(gate, thread);
  gate.missing -= arrivals;
  if (gate.missing == 0 && gate.missingBytes == 0)
    open(gate);
}

void Machine::await(Thread &thread, Gate &gate, bool isOver) {
  if (isOver)
    return order.learn(thread.knowledge, gate.passed);
  thread.wait = Wait::Gate;
  gate.waiters.push_back(&thread);
}

void Machine::passClusterBarrier(Thread &thread, GateOp half) {
  Gate &gate = thread.block->cluster->barrier;
  if (half == GateOp::ClusterWait)
    return await(thread, gate, gate.phase >= thread.clusterArrivals);
  order.arrive(gate, thread);
  ++thread.clusterArrivals;
}

// Threads that have ended count as having arrived.
bool Machine::openClusterBarrier(Cluster &cluster) {
  if (cluster.barrier.waiters.empty())
    return false;
  for (const Block &block : cluster.blocks)
    for (const Thread *thread : block.living)
      if (thread != nullptr && thread->clusterArrivals <= cluster.barrier.phase)
        return false;
  open(cluster.barrier);
  return true;
}

void Machine::passNamedBarrier(Thread &thread, GateOp op, uint64_t number, int64_t threads) {
  Gate &gate = thread.block->namedBarriers[number];
  // Other warps may use it next, and learn nothing from these.
  if (gate.missing == 0)
    gate = {.missing = threads != 0 ? threads : static_cast<int64_t>(thread.block->living.size())};
  if (op == GateOp::NamedSync)
    await(thread, gate, false);
  arrive(thread, gate, 1);
}

std::optional<Word> Machine::passGateInMemory(Thread &thread, const Instruction &site, Word address,
                                              int64_t number) {
  const auto op = static_cast<GateOp>(site.node->detail);
  const Memory::Region *region = memory.find(address.bits);
  if (region == nullptr)
    return std::nullopt;
  auto &all = region->space == MemorySpace::Shared ? thread.block->cluster->gates : globalGates;
  if (op == GateOp::Init) {
    all[address.bits] = {.expected = number, .missing = number};
    return Word();
  }
  const auto found = all.find(address.bits);
  if (found == all.end())
    return std::nullopt;
  if (region->isWatched)
    noteRead(thread, site, address, sizeof(uint64_t));
  Gate &gate = found->second;
  const Word phase{gate.phase};
  if (op == GateOp::Enrol) {
    gate.missing = ++gate.expected;
  } else if (op == GateOp::Attach) {
    llvm::append_range(gate.flights, std::exchange(thread.flights, {}));
  } else if (op == GateOp::Wait) {
    await(thread, gate, (gate.phase + number) % 2 != 0);
  } else if (op == GateOp::Expect) {
    gate.missingBytes += number;
    arrive(thread, gate, 0);
  } else {
    gate.expected -= op == GateOp::Drop ? 1 : 0;
    arrive(thread, gate, op == GateOp::Drop ? 1 : number);
  }
  return phase;
}

Word Machine::passGate(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given) {
  const auto op = static_cast<GateOp>(site.node->detail);
  if (grid == nullptr || (watcher && watcher->isAlone))
    return kUnknownWord;
  const bool isSure = !thread.isInDoubt() && llvm::all_of(given, std::mem_fn(&Word::isKnown));
  const auto number = static_cast<int64_t>(given.empty() ? 0 : given.back().bits);
  std::optional<Word> result = Word();
  if (op == GateOp::AwaitLaunch)
    order.isInUse = thread.knowledge.hasAwaitedLaunch = true;
  else if (op == GateOp::Trigger)
    thread.hasTriggered |= isSure;
  else if (!isSure && op >= GateOp::Commit)
    thread.block->mayBeOrdered = true;
  else if (!isSure)
    result.reset();
  else if (op == GateOp::Commit)
    ++thread.groupsCommitted;
  else if (op == GateOp::AwaitCopies)
    awaitGroups(thread,
                static_cast<uint32_t>(std::max<int64_t>(thread.groupsCommitted - number, 0)));
  else if (op == GateOp::AwaitOldest)
    awaitGroups(thread, thread.groupsAwaited + 1);
  else if (op == GateOp::ClusterArrive || op == GateOp::ClusterWait)
    passClusterBarrier(thread, op);
  else if (op == GateOp::NamedArrive || op == GateOp::NamedSync)
    passNamedBarrier(thread, op, given[0].bits, number);
  else
    result = passGateInMemory(thread, site, given[0], number);
  isAbandoned |= !result;
  return result.value_or(kUnknownWord);
}

} // namespace indexlint::execute
