#include "checks/execute/machine/Machine.h"

namespace indexlint::execute {
namespace {

constexpr auto kRanks = static_cast<uint32_t>(kMaxThreadsPerBlock);
constexpr auto kLanes = static_cast<uint32_t>(kWarpSize);
/// Of a longer copy, only the start is watched.
constexpr uint64_t kMostWatchedBytes = 256;

bool isAtomic(const Instruction *site) { return site->node->op == Op::Atomic; }

/// A thread that has waited for a flag, a lock or a ticket may be ordered in ways that are not
/// followed. An access within a model has no place to name.
bool isWatchable(const Thread &thread) {
  return !thread.frames.back().code->routine->hasModel && !thread.isInDoubt() &&
         (thread.way & kPolled) == 0;
}

} // namespace

bool Machine::isUnordered(const Thread &thread, Shadow::Touch earlier, bool isShared,
                          bool isRead) const {
  if (earlier.thread == 0 || earlier.thread == thread.number)
    return false;
  if (earlier.time < blockStart)
    return !isShared && !mayBeOrderedAcrossBlocks;
  const bool isOfWarp = (earlier.thread - 1) / kLanes == (thread.number - 1) / kLanes;
  return earlier.time >= lastBlockBarrier &&
         (!isOfWarp || earlier.time >= (isRead ? thread.readsSeen : thread.writesSeen));
}

void Machine::reportRace(Thread &thread, const Instruction &site, Shadow::Touch earlier,
                         Word address, uint64_t bytes) {
  const bool isReading = site.node->op == Op::Load;
  const Instruction *read = isReading ? &site : earlier.site;
  const Instruction *write = isReading ? earlier.site : &site;
  const bool hasRead = read->node->op == Op::Load;
  // `a[i] += 1` reads and writes at one place.
  const bool isOverlap = !hasRead || read->node->range == write->node->range;
  // A flag that is only ever set to one value may be tested at any time.
  const bool isOnlyStale =
      hasRead && (isAtomic(write) || ((read->use & kUsed) == 0 && write->storesConstant));
  Fault *fault = report(thread, isOverlap ? Replay::Fault::Overlap : Replay::Fault::Race,
                        *write->node, address, bytes, AccessKind::Write);
  if (fault == nullptr)
    return;
  const uint32_t rank = (earlier.thread - 1) % kRanks;
  const Triple &sides = grid->threads;
  fault->otherThread = {blocksRun[(earlier.thread - 1) / kRanks],
                        {rank % sides[0], rank / sides[0] % sides[1], rank / sides[0] / sides[1]}};
  if (isReading)
    std::swap(fault->thread, fault->otherThread);
  fault->other = read->node;
  fault->addressMarks |= addressMarks.lookup(earlier.site);
  fault->marks |= fault->addressMarks;
  fault->isOfStores = !hasRead && !isAtomic(read) && !isAtomic(write);
  fault->isOnlyStale = isOnlyStale;
}

void Machine::noteRead(Thread &thread, const Instruction &site, Word address, uint64_t bytes) {
  if (!isWatchable(thread) || (address.marks & kPolled) != 0)
    return;
  if (address.marks != 0)
    addressMarks[&site] |= address.marks;
  const bool isShared = memory[regionOf(address.bits)].space == MemorySpace::Shared;
  const unsigned width = shadow.widthFor(address.bits, bytes);
  for (uint64_t at = 0; at < std::min(bytes, kMostWatchedBytes); at += width) {
    Shadow::Cell &cell = shadow.at(address.bits + at, width);
    if (isUnordered(thread, cell.write, isShared, false))
      reportRace(thread, site, cell.write, address, bytes);
    // An earlier reader has had its turn, so it is the one that a later write can race with.
    if (!isUnordered(thread, cell.read, isShared, true))
      cell.read = {thread.number, time, &site};
  }
}

void Machine::noteWrite(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                        Change change) {
  if (!isWatchable(thread))
    return;
  if (address.marks != 0)
    addressMarks[&site] |= address.marks;
  const bool isShared = memory[regionOf(address.bits)].space == MemorySpace::Shared;
  const unsigned width = shadow.widthFor(address.bits, bytes);
  for (uint64_t at = 0; at < std::min(bytes, kMostWatchedBytes); at += width) {
    Shadow::Cell &cell = shadow.at(address.bits + at, width);
    const bool meetsWrite = isUnordered(thread, cell.write, isShared, false);
    // Threads may all store one value, and each read its own.
    const bool mayRepeat = change == Change::None ||
                           (change == Change::Unknown && meetsWrite && cell.write.site == &site);
    if (meetsWrite && change == Change::Some && !(isAtomic(&site) && isAtomic(cell.write.site)))
      reportRace(thread, site, cell.write, address, bytes);
    if (!mayRepeat && isUnordered(thread, cell.read, isShared, true))
      reportRace(thread, site, cell.read, address, bytes);
    if (change != Change::None || meetsWrite)
      cell.write = {thread.number, time, &site};
  }
}

} // namespace indexlint::execute
