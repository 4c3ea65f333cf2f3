#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <queue>
#include <vector>

namespace indexlint::execute {

/// A vector clock; 0 is the empty one.
using Clock = uint32_t;

/// Vector clocks over more agents than vectors could hold. A join only notes its two parts, and a
/// question looks through as many of them as are later than the time that it asks about.
class Clocks {
public:
  /// All that the agent has done before that time.
  Clock entry(uint64_t agent, uint32_t time);
  void join(Clock &clock, Clock other);
  /// Whether the clock has what any of the agents did at that time.
  bool covers(Clock clock, llvm::ArrayRef<uint64_t> agents, uint32_t time);

  /// What they have cost since that was last charged, in steps.
  int64_t work = 0;

private:
  struct Part {
    uint64_t agent = 0;
    uint32_t latest = 0;
    /// Both 0 for an entry.
    Clock first = 0;
    Clock second = 0;
    /// The last walk that came by.
    uint32_t walk = 0;
  };

  Clock add(const Part &part);
  void visit(Clock clock);

  std::vector<Part> parts{1};
  /// So that threads which have seen the same have one clock.
  llvm::DenseMap<std::pair<Clock, Clock>, Clock> joins;

  // The walk through the clock that was last asked about, which the next question takes up.
  Clock walked = 0;
  uint32_t walks = 0;
  std::priority_queue<std::pair<uint32_t, Clock>> frontier;
  llvm::DenseMap<uint64_t, uint32_t> times;
};

} // namespace indexlint::execute
