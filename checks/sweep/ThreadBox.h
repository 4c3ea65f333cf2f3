#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"

#include <array>
#include <cstdint>

namespace indexlint::sweep {

/// threadIdx.x, .y and .z, then blockIdx.x, .y and .z.
inline constexpr unsigned kCoordinates = 2 * kAxes;

/// The threads whose coordinates each lie in a range.
struct ThreadBox {
  std::array<Interval, kCoordinates> ranges;

  static ThreadBox of(const ThreadId &thread);
  ThreadId first() const;
  Int volume() const;
  bool contains(const ThreadBox &other) const;
  bool meets(const ThreadBox &other) const;
};

ThreadBox hull(const ThreadBox &a, const ThreadBox &b);

/// A launch's extents, which number its threads: x fastest, and block after block.
struct LaunchShape {
  Triple grid{};
  Triple block{};

  int64_t extent(unsigned coordinate) const {
    return coordinate < kAxes ? block[coordinate] : grid[coordinate - kAxes];
  }
  /// Whether CUDA accepts the extents, and the threads are few enough to number.
  bool isRunnable() const;
  ThreadBox whole() const;
  ThreadBox blockOf(const ThreadId &thread) const;
  /// How far a step of the coordinate moves a thread's number.
  int64_t numberStep(unsigned coordinate) const;
  int64_t numberOf(const ThreadId &thread) const;
  ThreadId threadAt(int64_t number) const;
};

/// Numbers of threads and elements stay below this, so that the page's script holds them exactly.
inline constexpr Int kLargestDrawnNumber = powerOfTwo(52);

} // namespace indexlint::sweep
