#pragma once

#include "checks/prover/search/Witness.h"
#include "checks/sweep/Slopes.h"
#include "checks/sweep/ThreadBox.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace indexlint::sweep {

/// Threads and iterations that all make an access, at offsets that step evenly. Or else, threads
/// that may make it somewhere in `offsets`.
struct Patch {
  struct Step {
    int64_t count = 1;
    int64_t bytes = 0;
  };

  ThreadBox threads;
  Interval offsets;
  bool isCertain = false;
  /// The offset in the first thread and iteration.
  int64_t start = 0;
  /// One for each coordinate, then one for each loop.
  llvm::SmallVector<Step, 8> steps;
};

struct Touch {
  Int offset = 0;
  ThreadId thread;
};

/// The access that gets furthest in one direction.
struct Extreme {
  /// Of those that are certain.
  std::optional<Touch> touch;
  /// Whether one that is not certain may get further.
  bool isOpen = false;
  /// The offsets that the uncertain ones may have.
  std::optional<Interval> doubtful;
};

/// Lists where threads make one access at fixed sizes. It cuts the ranges of coordinates and loop
/// counters until the guards are settled and the index is linear, so that the work grows with the
/// number of edges and not of threads. What depends on an opaque value is never certain, nor is
/// what is left when `workLeft` runs out.
class Sweep {
public:
  Sweep(const Launch &launch, const prover::Witness &sizes, const ThreadBox &threads, Expr offset,
        llvm::ArrayRef<Expr> path, int64_t &workLeft);

  /// Each patch reaches into the offsets of `window`. A certain one passes its ends by at most
  /// `slack`.
  void run(Interval window, Int slack, llvm::function_ref<void(const Patch &)> visit);
  Extreme lowest(Interval window = {}) { return furthest(window, false); }
  Extreme highest(Interval window = {}) { return furthest(window, true); }

  /// Whether signed arithmetic in the index overflowed. Such a patch is not certain, and has the
  /// offsets that were meant.
  bool hasOverflowed() const { return sawOverflow; }

private:
  using Slot = prover::Valuation::Slot;

  struct Condition {
    Slot slot;
    Slope slope;
    bool isOpaque;
  };
  /// A part of the offset.
  struct Part {
    Expr expr;
    Slot slot;
    std::array<Slot, 3> operands;
    Slope slope;
  };

  void addParts(Expr offset, Slopes &slopes);
  void evaluate();
  bool isUnreached() const;
  void boundCounter(Slot counter);
  bool staysLinear(const Part &part) const;
  std::optional<size_t> steepest(const Slope &slope) const;
  Patch uncertainPatch() const;
  Patch certainPatch();
  void explore();
  void cut(size_t variable);
  Extreme furthest(Interval window, bool isUpwards);

  prover::Valuation valuation;
  int64_t &workLeft;
  /// The coordinates, then the counters.
  std::vector<Slot> variables;
  std::vector<Condition> conditions;
  /// The signed variables that loops step; no iteration follows their overflow.
  std::vector<std::pair<Slot, Interval>> steppedVariables;
  /// Operands first.
  std::vector<Part> parts;
  /// By slot.
  std::vector<bool> isLinear;
  Slot offsetSlot = 0;
  Slope offsetSlope;
  bool sawOverflow = false;

  Interval wanted;
  Int allowedSlack = 0;
  bool startsHigh = false;
  llvm::function_ref<void(const Patch &)> visitor;
};

} // namespace indexlint::sweep
