#pragma once

#include "checks/model/order/Order.h"

// The monitor is also compiled for the GPU, where there is no C++ library.
#include <stdint.h> // NOLINT(modernize-deprecated-headers)

// The memory through which the host instructs the monitor and reads back what it saw.

namespace indexlint::monitor {

/// An address on the device that runs the kernel.
using Address = uint64_t;

template <typename T> T *pointerTo(Address address) { return reinterpret_cast<T *>(address); }

inline constexpr uint32_t kLanes = 32;

// The kernel sees only stand-in addresses. Each region lies alone in the middle of 2^48 bytes, so
// that an overrun never looks like an access to a neighbour.
inline constexpr unsigned kRegionShift = 48;
inline constexpr uint64_t kMaxRegionBytes = uint64_t{1} << (kRegionShift - 1);
inline constexpr uint32_t kMaxRegions = (1U << 15) - 1;

constexpr uint64_t standInAddress(uint32_t region) {
  return ((uint64_t{region} + 1) << kRegionShift) + kMaxRegionBytes;
}
/// At least `kMaxRegions` for an address near null.
constexpr uint32_t regionAt(uint64_t standIn) {
  return static_cast<uint32_t>(standIn >> kRegionShift) - 1;
}
constexpr int64_t offsetAt(uint64_t standIn) {
  return static_cast<int64_t>(standIn - standInAddress(regionAt(standIn)));
}

// The widths of the fields of a shadow word.
inline constexpr unsigned kRankBits = 10;
inline constexpr unsigned kOrdinalBits = 22;
inline constexpr unsigned kSiteBits = 14;
inline constexpr unsigned kClockBits = 18;
inline constexpr uint32_t kMaxBlocksRun = 1U << kOrdinalBits;
inline constexpr uint32_t kMaxSites = (1U << kSiteBits) - 1;

/// The widest access that is made in place. Regions are aligned to it.
inline constexpr uint32_t kMaxDirectBytes = 16;
inline constexpr uint32_t kMaxNamedBlocks = 8;
/// The accesses and loop iterations that one thread may make.
inline constexpr uint32_t kStepsPerThread = 1U << 22;

/// Two of the accesses that have been made to one granule of memory, as shadow words.
struct Trace {
  uint64_t last;
  /// The earlier access, by another thread, that is least likely to be ordered before later ones.
  uint64_t other;
};

/// A vector clock whose agents share slots, and flags whose addresses do. Sharing only orders more.
inline constexpr uint32_t kClockSlots = 32;
inline constexpr uint32_t kFlagSlots = 1U << 14;

struct Clock {
  uint32_t times[kClockSlots];
};

/// One for the block's barrier, and one for each warp's.
inline constexpr uint32_t kViewsOfBlock = 1 + (1U << kRankBits) / kLanes;

// Global memory and shadow that are too large to lie in one piece are sparse: a page exists once it
// is written. Pages live in a hash table with linear probing, whose slot is the page's number.
inline constexpr unsigned kPageShift = 12;
inline constexpr uint64_t kPageBytes = uint64_t{1} << kPageShift;
inline constexpr uint32_t kMaxProbes = 128;

enum class Plane : uint8_t { Data, Shadow };

constexpr uint64_t pageKey(uint32_t region, Plane plane, uint64_t offset) {
  return (uint64_t{region} + 1) << 41 | static_cast<uint64_t>(plane) << 40 | offset >> kPageShift;
}
constexpr uint32_t firstSlot(uint64_t key, uint32_t pageCount) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return static_cast<uint32_t>(((key * kGoldenRatio) >> 32) * pageCount >> 32);
}
constexpr uint32_t nextSlot(uint32_t slot, uint32_t pageCount) {
  return slot + 1 == pageCount ? 0 : slot + 1;
}

enum class Storage : uint8_t { Paged, PerBlock, PerThread };

struct Region {
  uint64_t bytes;
  /// For global memory, by `Plane`: where it lies in one piece, or 0 if it is sparse.
  Address planes[2];
  /// Within the block's memory or the thread's frame.
  uint32_t dataOffset;
  /// Within the block's memory.
  uint32_t shadowOffset;
  Storage storage;
  uint8_t granuleShift;
  /// For each granule a trace of writes, and perhaps one of reads after it.
  bool hasShadow;
  bool tracesReads;
  bool startsUnset;
  /// Set by the first access that lies within it.
  bool wasEntered;
};

enum class Action : uint8_t {
  Read,
  AtomicRead,
  Write,
  AtomicUpdate,
  Barrier,
  WideBarrier,
  Warp,
  Gate,
  Fence,
  Loop,
  Halt
};

constexpr bool isWriting(Action action) {
  return action == Action::Write || action == Action::AtomicUpdate;
}

constexpr bool isSynchronising(Action action) {
  return action == Action::Barrier || action == Action::WideBarrier || action == Action::Warp ||
         action == Action::Gate;
}

/// One call of the monitor in the kernel's code.
struct Site {
  uint32_t bytes;
  /// Writes of one constant share a number. Zero for any other site.
  uint16_t constant;
  Action action;
  uint8_t alignment;
  /// A volatile read or an atomic that may wait for a flag; and one that makes a zero something
  /// else.
  bool polls;
  bool takesLock;
  /// A write that may set a flag: an atomic, or a store that is volatile or follows a fence or a
  /// poll.
  bool isStrong;
  /// The threads among which an atomic holds.
  Scope scope;
  /// Set by its first access that is in bounds.
  bool wasInBounds;
};

enum class Event : uint8_t {
  OutOfBounds,
  Overlap,
  Race,
  DifferentBarriers,
  /// A barrier opened after a thread had ended. The other site is that thread's last access.
  SkippedBarrier,
  /// After a skipped barrier, the other site read shared memory that no thread had written.
  UnfilledRead,
  /// The grid's barrier opened after a thread had ended.
  MissedGridBarrier,
  Misaligned,
  UnsetRead,
  /// The mask leaves the caller out, or names a lane that never comes.
  WrongMask,
  /// A shuffle reads a lane that does not take part.
  AbsentLane,
  /// The followed thread went where its index is expected to wrap to, or where it was meant to go.
  Wrapped,
  AsIntended,
};
inline constexpr uint32_t kEventCount = static_cast<uint32_t>(Event::AsIntended) + 1;
inline constexpr uint32_t kNoSite = ~0U;
inline constexpr uint32_t kNoRank = ~0U;

/// A thread at a site.
struct Actor {
  /// Counted through the grid, x fastest.
  uint64_t block;
  uint32_t rank;
  uint32_t site;
};

/// How often one event happened at one site, and its occurrence in the lowest thread.
struct Record {
  uint64_t count;
  /// Higher for a lower thread.
  uint64_t precedence;
  uint64_t standIn;
  Actor actor;
  Actor other;
  uint32_t lock;
};

constexpr uint32_t recordIndex(uint32_t site, Event event) {
  return site * kEventCount + static_cast<uint32_t>(event);
}

/// Why a run ended early.
enum class Stop : uint8_t { None, Halt, StepBudget, Deadlock, Misaligned, WorkBudget, OutOfPages };

/// What all threads write. It has cache lines of its own.
struct alignas(128) Totals {
  /// The `Stop` in the upper half and its site in the lower.
  uint64_t stop;
  uint64_t work;
  uint64_t blocksFinished;
  uint64_t watchedGranulesWritten;
  uint32_t isWatchedElementWritten;
  /// A thread passed more barriers than a shadow word can count.
  uint32_t hasClockOverflowed;
  /// Where diverted writes go.
  alignas(kMaxDirectBytes) uint8_t sink[kMaxDirectBytes];
};

/// The barrier of a grid or a cluster.
struct WideGate {
  /// The threads that wait, in the lower half, and those that have ended, in the upper.
  uint64_t counts;
  uint32_t highestClock;
  uint32_t epoch;
  /// When it last opened.
  uint32_t ended;
};

/// One launch. A fixed number of workers, each as large as a block, take the blocks in turn.
struct Run {
  uint32_t grid[3];
  uint32_t threadsPerBlock;
  /// These have the first ordinals. All the grid's other blocks follow in order.
  uint64_t namedBlocks[kMaxNamedBlocks];
  uint32_t namedBlockCount;

  Address regions;
  uint32_t regionCount;
  Address sites;
  Address records;
  Address pageKeys;
  Address pages;
  uint32_t pageCount;
  /// For each worker, the block's memory and then each thread's frame.
  Address workerMemory;
  uint32_t blockBytes;
  uint32_t frameBytes;

  /// Null where no fence or gate orders the threads. Views lie in frames and in blocks' memory.
  Address flags;
  Address wideView;
  uint32_t threadViewOffset;
  uint32_t blockViewsOffset;

  /// The steps that all threads together may make.
  uint64_t workLimit;
  /// How many blocks share each of `wideGates`, and run at the same time; or 0.
  uint32_t groupBlocks;
  Address wideGates;
  bool isGroupTheGrid;
  bool hasSynchronisation;
  /// Whether atomic updates and equal constants collide too.
  bool countsRepeats;
  /// The bytes whose writing is noted in `totals`.
  uint32_t watchedRegion;
  uint64_t watchedBegin;
  uint64_t watchedEnd;
  /// The thread whose accesses are compared with two stand-in addresses, or `kNoRank`.
  uint32_t followedRank;
  uint64_t wrappedAddress;
  uint64_t intendedAddress;

  /// Where diverted reads come from.
  alignas(kMaxDirectBytes) uint8_t zeros[kMaxDirectBytes];
  Totals totals;
};

/// The ordinals that one start of the workers covers.
struct Shift {
  uint32_t begin;
  uint32_t end;
  uint32_t workers;
};

enum class GateStep : uint8_t { Init, Arrive, Wait, NamedArrive, NamedSync };

enum class Shuffle : uint8_t { Index, Up, Down, Butterfly };

enum class Combination : uint8_t { And, Or, Xor, Add, Min, Max, UnsignedMin, UnsignedMax, Match };

} // namespace indexlint::monitor
