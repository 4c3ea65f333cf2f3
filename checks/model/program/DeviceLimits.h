#pragma once

#include "checks/model/program/Interval.h"

#include <array>

namespace indexlint {

inline constexpr unsigned kAxes = 3;
inline constexpr std::array<char, kAxes> kAxisNames{'x', 'y', 'z'};

// The limits of every architecture that CUDA 12 and 13 support.
inline constexpr Int kWarpSize = 32;
inline constexpr uint32_t kWidestAccess = 16;
inline constexpr Int kMaxThreadsPerBlock = 1024;
inline constexpr std::array<Int, kAxes> kMaxBlockExtent{1024, 1024, 64};
inline constexpr std::array<Int, kAxes> kMaxGridExtent{2147483647, 65535, 65535};
inline constexpr Int kDefaultSharedBytes = Int{48} * 1024;
/// The most that any of them grants a kernel that opts in.
inline constexpr Int kMaxSharedBytes = Int{227} * 1024;
inline constexpr Int kPortableClusterBlocks = 8;
inline constexpr Int kMaxClusterBlocks = 16;

/// What one compute capability, such as 80, grants a kernel that opts in.
constexpr Int mostSharedBytesOn(uint32_t architecture) {
  switch (architecture) {
  case 70:
  case 72:
    return Int{96} * 1024;
  case 75:
    return Int{64} * 1024;
  case 80:
  case 87:
    return Int{163} * 1024;
  case 86:
  case 89:
  case 120:
  case 121:
    return Int{99} * 1024;
  default:
    return kMaxSharedBytes;
  }
}

/// The memory that a witness may need, unless the configuration says otherwise.
inline constexpr uint64_t kUsualGpuBytes = uint64_t{80} << 30;

} // namespace indexlint
