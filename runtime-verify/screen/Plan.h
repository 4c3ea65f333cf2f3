#pragma once

#include "runtime-verify/monitor/Layout.h"

// The screen runs a launch that is expected to be clean, with its checks compiled into the kernel.
// It only ever says that the monitor would see nothing. At any doubt the monitor runs, and judges.

namespace indexlint::screen {

using monitor::Address;

/// Two accesses that nothing orders are harmless if they are of one kind, other than `Exclusive`.
/// Each kind from `FirstConstant` on stands for the writes of one constant.
enum class Kind : uint8_t { Exclusive, Read, Atomic, FirstConstant };
inline constexpr unsigned kKindBits = 3;

constexpr uint8_t bitOf(monitor::Storage storage) { return 1U << static_cast<unsigned>(storage); }

// These are compiled into the kernel as their bytes, so they have no padding.

struct SitePlan {
  uint32_t bytes;
  /// The first of those that it may touch.
  uint16_t region;
  /// Their storages, each as its `bitOf`.
  uint8_t storages;
  bool hasOneRegion;
  uint8_t alignment;
  Kind kind;
  /// False for a read that no write can come near. For a barrier, whether its votes are used.
  bool isTraced;
  /// Whether it takes what the memory holds for data.
  bool needsValue;
};

struct RegionPlan {
  /// For a local array.
  uint32_t frameOffset;
  uint32_t frameBytes;
  monitor::Storage storage;
  uint8_t granuleShift;
  bool hasShadow;
  bool startsUnset;
};

struct KernelPlan {
  uint16_t regionCount;
  bool hasBlockMemory;
  bool hasBarriers;
};

// The rest may differ from launch to launch.

/// A region and its shadow: addresses, or offsets in the block's memory. Each has room for one
/// access, however small the region is.
struct Window {
  Address data;
  Address shadow;
  uint64_t bytes;
};

/// At the start of a block's memory. The pairs are used by barriers in turn.
struct BlockHead {
  uint32_t barrierSites[2];
  uint32_t hasLeaver[2];
  uint32_t votes;
  /// For each warp, the lanes that wait for the others to catch up.
  uint32_t gathering[(1U << monitor::kRankBits) / monitor::kLanes];
};

struct Outcome {
  alignas(monitor::kMaxDirectBytes) uint8_t sink[monitor::kMaxDirectBytes];
  uint64_t work;
  uint32_t hasDoubt;
};

inline constexpr uint32_t kMostRegions = 1024;
inline constexpr uint32_t kMostInputs = 1024;
/// The kernel's first inputs are its thread's index, then the block's and the grid's extents.
inline constexpr uint32_t kBlockInput = 3;
inline constexpr uint32_t kGridInput = 6;
inline constexpr uint32_t kArgumentInput = 9;

/// On a GPU this lies in constant memory.
struct Launch {
  Address outcome;
  /// The iterations of loops that all threads together may make.
  uint64_t workLimit;
  uint32_t blockBytes;
  uint32_t threadsPerBlock;
  uint64_t inputs[kMostInputs];
  Window windows[kMostRegions];
};

/// Where a thread lies in its launch.
struct Position {
  uint32_t thread[3];
  uint32_t block[3];
  uint32_t rank;
  uint32_t blockNumber;
};

} // namespace indexlint::screen
