#pragma once

#include "checks/model/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace indexlint {

using Assignment = llvm::DenseMap<Expr, Int>;

/// Evaluates a set of expressions again and again, with the C++ types' real widths and signs, as
/// their symbols' ranges change. What it yields holds for every value in those ranges.
class Valuation {
public:
  using Slot = uint32_t;

  /// Adds the expression; a symbol in it starts out with the whole of its own range.
  Slot add(Expr expr);
  void set(Slot symbol, Interval range) { values[symbol] = range; }
  Interval operator[](Slot slot) const { return values[slot]; }
  /// Each symbol met, with its slot.
  llvm::ArrayRef<std::pair<Expr, Slot>> symbols() const { return symbolSlots; }
  /// The two sides of every comparison.
  std::vector<std::pair<Slot, Slot>> comparisons() const;

  void update() { run(allSteps, values); }
  /// For when only coordinates, counters and threads' own unknowns have changed.
  void updateVarying() { run(varyingSteps, values); }

  int64_t stepsRun() const { return stepCount; }

  /// Whether a signed overflow makes its result unknown, or is computed exactly.
  bool distrustsOverflow = false;
  /// Whether properties of the device take their typical values, or keep their ranges.
  bool assumesTypicalDevice = true;

private:
  struct Step {
    Expr expr;
    std::array<Slot, 3> operands{};
  };

  void run(llvm::ArrayRef<Slot> order, std::vector<Interval> &into) const;
  Interval compute(Slot slot, const std::vector<Interval> &from) const;
  Interval everyEarlier(Slot slot, const std::vector<Interval> &from) const;

  mutable int64_t stepCount = 0;
  std::vector<Step> steps;
  std::vector<Interval> values;
  std::vector<Slot> allSteps;
  std::vector<Slot> varyingSteps;
  std::vector<std::pair<Expr, Slot>> symbolSlots;
  llvm::DenseMap<Expr, Slot> slots;
  /// For each EveryEarlier, the steps of its condition.
  llvm::DenseMap<Slot, std::vector<Slot>> loopSteps;
};

} // namespace indexlint
