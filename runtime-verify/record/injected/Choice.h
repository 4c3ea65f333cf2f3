#pragma once

#include "runtime-verify/record/injected/Capture.h"

#include <map>
#include <unordered_set>

namespace indexlint::record {

/// Picks the launches of one kernel that are worth keeping, as they come.
class Choice {
public:
  explicit Choice(uint64_t most) : most(most) {}

  bool isFull() const { return kept >= most; }
  /// False for one that repeats an earlier one bit for bit. It asks the driver nothing.
  bool isNew(const LaunchCall &call, llvm::ArrayRef<Bytes> arguments);
  /// The opposite, without remembering the launch.
  bool hasSeen(const LaunchCall &call, llvm::ArrayRef<Bytes> arguments) const;
  /// Bounds how often a costly look at its buffers is taken in vain.
  bool mayLookCloser(const LaunchCall &call);
  /// For a launch that the driver has refused. A few are kept, whatever the budget.
  bool admitsRefusal(const LaunchCall &call);
  /// Keeps room for shapes that are yet to come, and most of it for awkward ones.
  bool admits(const LaunchCall &call, llvm::ArrayRef<Capture::Allocation> allocations);

private:
  uint64_t most;
  uint64_t kept = 0;
  uint64_t keptRound = 0;
  std::unordered_set<uint64_t> seen;
  std::map<uint64_t, uint64_t> keptByShape;
  std::map<uint64_t, uint64_t> looksByShape;
  std::unordered_set<uint64_t> refusedShapes;
};

} // namespace indexlint::record
