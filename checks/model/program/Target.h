#pragma once

#include "checks/model/program/Interval.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <tuple>

namespace indexlint {

inline constexpr unsigned kAxes = 3;
inline constexpr std::array<char, kAxes> kAxisNames{'x', 'y', 'z'};

// What all architectures from sm_50 to sm_121 share.
inline constexpr Int kWarpSize = 32;
/// Blackwell has wider ones too.
inline constexpr uint32_t kWidestCommonAccess = 16;
inline constexpr Int kMaxThreadsPerBlock = 1024;
inline constexpr std::array<Int, kAxes> kMaxBlockExtent{1024, 1024, 64};
inline constexpr std::array<Int, kAxes> kMaxGridExtent{2147483647, 65535, 65535};
inline constexpr Int kDefaultSharedBytes = Int{48} * 1024;
/// The most that any of them grants a kernel that opts in.
inline constexpr Int kMaxSharedBytes = Int{227} * 1024;
inline constexpr Int kPortableClusterBlocks = 8;
inline constexpr Int kMaxClusterBlocks = 16;

/// What differs between GPUs. By default it stands for any of them.
struct Target {
  /// For a build with code for all of these; 80 is sm_80. A launch that one of them accepts may be
  /// meant for that one, but an access has to be aligned for all.
  static Target of(llvm::ArrayRef<uint32_t> architectures);

  /// What a kernel that opts in is granted.
  int64_t mostSharedBytes = static_cast<int64_t>(kMaxSharedBytes);
  uint32_t widestAccess = kWidestCommonAccess;
  /// As on AMD's GPUs, where each access of a warp comes before its next.
  bool hasLockstepWarps = false;

  bool grantsLessThanOthers() const { return mostSharedBytes < kMaxSharedBytes; }
  auto fields() { return std::tie(mostSharedBytes, widestAccess, hasLockstepWarps); }
};

/// The memory that a witness may need, unless the configuration says otherwise.
inline constexpr uint64_t kUsualGpuBytes = uint64_t{80} << 30;

} // namespace indexlint
