#include "checks/execute/machine/Machine.h"

namespace indexlint::execute {
namespace {

using Touch = Shadow::Touch;

bool isAtomic(const Instruction *site) { return site->node->op == Op::Atomic; }

/// An access within a model has no place to name.
bool isWatchable(const Thread &thread) {
  // A global's initialiser runs at its first use, in no block.
  return thread.block != nullptr && !thread.frames.back().code->routine->hasModel &&
         !thread.isInDoubt() && !thread.knowledge.isBlind;
}

bool areAtomicsApart(const Thread &thread, const Instruction &site, const Touch &earlier) {
  return isAtomic(&site) && isAtomic(earlier.site) &&
         !areMutuallyAtomic(site.node->strength.scope, earlier.site->node->strength.scope,
                            std::max(HappensBefore::scopeOf(thread, earlier), Scope::Block));
}

/// A flag or a lock may be set by a strong store while others test it atomically.
bool areSignals(const Touch &first, const Touch &second) {
  const auto tests = [](const Touch &each) {
    return isAtomic(each.site) && (each.site->use & kDecides) != 0;
  };
  return first.isStrong && second.isStrong &&
         ((isAtomic(first.site) && isAtomic(second.site)) || tests(first) || tests(second));
}

} // namespace

Touch Machine::touchOf(const Thread &thread, const Instruction &site) const {
  const Node &node = *site.node;
  const bool isFenced = thread.knowledge.view.released[0] != 0;
  return {.thread = thread.number,
          .time = order.time,
          .isStrong =
              node.op == Op::Atomic || (node.op == Op::Store && (node.detail != 0 || isFenced)),
          .isLocked = thread.isUnderLock(),
          .site = &site};
}

bool Machine::isUnordered(const Thread &thread, const Touch &earlier, uint64_t address,
                          bool isRead) {
  const Block &block = *thread.block;
  if (earlier.thread == 0 ||
      (earlier.time < block.cluster->start &&
       memory[regionOf(address)].space == MemorySpace::Shared) ||
      (mayBeOrderedAcrossBlocks && HappensBefore::ordinalOf(earlier.thread) != block.ordinal))
    return false;
  return earlier.isInFlight ? !block.mayBeOrdered
                            : !order.isBefore(earlier, address, thread, isRead);
}

void Machine::explainRace(const Thread &thread, const Instruction &site, const Touch &earlier,
                          Fault &fault) {
  const Knowledge &knowledge = thread.knowledge;
  fault.scope = HappensBefore::scopeOf(thread, earlier);
  if (earlier.isInFlight) {
    fault.gap = Gap::CopyInFlight;
  } else if (areAtomicsApart(thread, site, earlier)) {
    fault.gap = Gap::NarrowAtomic;
    fault.culprit = (site.node->strength.scope < fault.scope ? &site : earlier.site)->node;
  } else if (order.needsFence(earlier, thread) && knowledge.poll != nullptr) {
    fault.gap = Gap::NoAcquire;
    fault.culprit = knowledge.poll->node;
  } else if (earlier.isLocked != thread.isUnderLock() && hasUnlocked) {
    fault.gap = Gap::OutsideLock;
    fault.culprit = (earlier.isLocked ? &site : earlier.site)->node;
  } else if (knowledge.poll != nullptr && knowledge.signal.time >= earlier.time) {
    fault.gap = Gap::NoRelease;
    fault.culprit = knowledge.signal.site->node;
  }
}

void Machine::reportRace(Thread &thread, const Instruction &site, Touch earlier, Word address,
                         uint64_t bytes, Reader reader) {
  const bool isLaterRead = reader == Reader::Later;
  const Instruction *read = isLaterRead ? &site : earlier.site;
  const Instruction *write = isLaterRead ? earlier.site : &site;
  const bool hasRead = reader != Reader::None;
  // `a[i] += 1` reads and writes at one place.
  const bool isOverlap =
      hasRead ? read->node->range == write->node->range : !isAtomic(read) || !isAtomic(write);
  // A flag that is only ever set to one value may be tested at any time.
  const bool isOnlyStale = read->node->op == Op::Load &&
                           (isAtomic(write) || ((read->use & kUsed) == 0 && write->storesConstant));
  Fault *fault = report(thread, isOverlap ? Replay::Fault::Overlap : Replay::Fault::Race,
                        *write->node, address, bytes, AccessKind::Write);
  if (fault == nullptr)
    return;
  fault->otherThread = {blocksRun[HappensBefore::ordinalOf(earlier.thread)],
                        coordinatesOf(HappensBefore::rankOf(earlier.thread), grid->threads)};
  if (isLaterRead)
    std::swap(fault->thread, fault->otherThread);
  fault->other = read->node;
  fault->addressMarks |= addressMarks.lookup({earlier.site, regionOf(address.bits)});
  fault->marks |= fault->addressMarks;
  fault->isOfStores = !hasRead && !isAtomic(read) && !isAtomic(write);
  fault->isOnlyStale = isOnlyStale;
  explainRace(thread, site, earlier, *fault);
}

void Machine::noteRead(Thread &thread, const Instruction &site, Word address, uint64_t bytes) {
  if (!isWatchable(thread))
    return;
  if (address.marks != 0)
    addressMarks[{&site, regionOf(address.bits)}] |= address.marks;
  const Touch own = touchOf(thread, site);
  shadow.forEachCell(address.bits, bytes, [&](Shadow::Cell &cell) {
    if (isUnordered(thread, cell.write, address.bits, false))
      reportRace(thread, site, cell.write, address, bytes, Reader::Later);
    // An earlier reader has had its turn, so it is the one that a later write can race with.
    if (!isUnordered(thread, cell.read, address.bits, true))
      cell.read = own;
  });
}

void Machine::noteWrite(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                        Change change) {
  if (change != Change::None) {
    thread.polls.clear();
    ++changes;
  }
  if (!isWatchable(thread))
    return;
  if (address.marks != 0)
    addressMarks[{&site, regionOf(address.bits)}] |= address.marks;
  Touch own = touchOf(thread, site);
  own.isInFlight = site.node->op == Op::CopyBytes && site.node->detail != 0;
  if (own.isInFlight)
    thread.flights.push_back({address.bits, bytes, thread.number, thread.groupsCommitted});
  shadow.forEachCell(address.bits, bytes, [&](Shadow::Cell &cell) {
    const bool meetsWrite = isUnordered(thread, cell.write, address.bits, false);
    // Threads may all store one value, and each read its own.
    const bool mayRepeat = change == Change::None ||
                           (change == Change::Unknown && meetsWrite && cell.write.site == &site);
    if (meetsWrite && (areAtomicsApart(thread, site, cell.write) ||
                       (change == Change::Some && !areSignals(own, cell.write))))
      reportRace(thread, site, cell.write, address, bytes, Reader::None);
    if (!mayRepeat && isUnordered(thread, cell.read, address.bits, true))
      reportRace(thread, site, cell.read, address, bytes, Reader::Earlier);
    if (change != Change::None || (meetsWrite && !isAtomic(&site)))
      cell.write = own;
  });
}

} // namespace indexlint::execute
