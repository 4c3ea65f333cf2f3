#include "checks/sweep/ThreadBox.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::sweep {

ThreadBox ThreadBox::of(const ThreadId &thread) {
  ThreadBox box;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    box.ranges[axis] = Interval::point(thread.threadIdx[axis]);
    box.ranges[kAxes + axis] = Interval::point(thread.blockIdx[axis]);
  }
  return box;
}

ThreadId ThreadBox::first() const {
  ThreadId thread;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    thread.threadIdx[axis] = static_cast<int64_t>(ranges[axis].lo);
    thread.blockIdx[axis] = static_cast<int64_t>(ranges[kAxes + axis].lo);
  }
  return thread;
}

Int ThreadBox::volume() const {
  Int threads = 1;
  for (const Interval range : ranges)
    threads *= range.hi - range.lo + 1;
  return threads;
}

bool ThreadBox::contains(const ThreadBox &other) const {
  return std::ranges::equal(ranges, other.ranges,
                            [](Interval a, Interval b) { return a.contains(b); });
}

bool ThreadBox::meets(const ThreadBox &other) const {
  return std::ranges::equal(ranges, other.ranges,
                            [](Interval a, Interval b) { return !intersect(a, b).isEmpty(); });
}

ThreadBox hull(const ThreadBox &a, const ThreadBox &b) {
  ThreadBox both = a;
  for (auto [range, other] : llvm::zip_equal(both.ranges, b.ranges))
    range = hull(range, other);
  return both;
}

bool LaunchShape::isRunnable() const {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if (!Interval{1, kMaxGridExtent[axis]}.contains(grid[axis]) ||
        !Interval{1, kMaxBlockExtent[axis]}.contains(block[axis]))
      return false;
  }
  return numberStep(kAxes) <= kMaxThreadsPerBlock && whole().volume() < kLargestDrawnNumber;
}

ThreadBox LaunchShape::whole() const {
  ThreadBox box;
  for (const auto [coordinate, range] : llvm::enumerate(box.ranges))
    range = {0, extent(coordinate) - 1};
  return box;
}

ThreadBox LaunchShape::blockOf(const ThreadId &thread) const {
  ThreadBox box = ThreadBox::of(thread);
  std::copy_n(whole().ranges.begin(), kAxes, box.ranges.begin());
  return box;
}

int64_t LaunchShape::numberStep(unsigned coordinate) const {
  int64_t step = 1;
  for (unsigned faster = 0; faster < coordinate; ++faster)
    step *= extent(faster);
  return step;
}

int64_t LaunchShape::numberOf(const ThreadId &thread) const {
  int64_t number = 0;
  for (unsigned axis = 0; axis < kAxes; ++axis)
    number += (thread.threadIdx[axis] * numberStep(axis)) +
              (thread.blockIdx[axis] * numberStep(kAxes + axis));
  return number;
}

ThreadId LaunchShape::threadAt(int64_t number) const {
  ThreadId thread;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    thread.threadIdx[axis] = number / numberStep(axis) % block[axis];
    thread.blockIdx[axis] = number / numberStep(kAxes + axis) % grid[axis];
  }
  return thread;
}

} // namespace indexlint::sweep
