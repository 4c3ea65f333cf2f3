#pragma once

#include "checks/execute/machine/Memory.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint::execute {

/// What two accesses that race lack, where that is more than a barrier.
enum class Gap : uint8_t { Barrier, NoRelease, NoAcquire, NarrowAtomic, OutsideLock, CopyInFlight };

/// Something that went wrong in a run, on a way and at an address that rest on no unknown.
struct Fault {
  Replay::Fault kind = Replay::Fault::None;
  const Node *site = nullptr;
  /// The other access of a race, the other barrier, or the use of garbage.
  const Node *other = nullptr;
  ThreadId thread = {};
  ThreadId otherThread = {};
  AccessKind access = AccessKind::Read;
  uint64_t address = 0;
  uint64_t bytes = 0;
  Allocation allocation = {};
  /// Those of its address, its way and its buffer's size.
  uint32_t marks = 0;
  /// For a race, those of both addresses.
  uint32_t addressMarks = 0;
  /// The overflow that made its address.
  const Node *wrap = nullptr;
  /// For a race: the value that is read is only tested, or stands against an atomic.
  bool isOnlyStale = false;
  /// For a race: both accesses only store.
  bool isOfStores = false;
  /// Whether blocks were taken to draw their tickets without being run.
  bool followsSkippedBlocks = false;
  /// For a race: the narrowest that holds both threads.
  Scope scope = Scope::Block;
  Gap gap = Gap::Barrier;
  /// The signal, the poll, the atomic or the access at which the gap is.
  const Node *culprit = nullptr;
  std::vector<SourceRange> calls = {};

  bool isRace() const { return kind == Replay::Fault::Race || kind == Replay::Fault::Overlap; }
};

} // namespace indexlint::execute
