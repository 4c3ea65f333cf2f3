#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallBitVector.h"

#include <vector>

namespace indexlint::prover {

using Assignment = llvm::DenseMap<Expr, Int>;

/// Evaluates a set of expressions again and again, with the C++ types' real widths and signs, as
/// their symbols' ranges change. What it yields holds for every value in those ranges.
class Valuation {
public:
  using Slot = uint32_t;

  /// Adds the expression; a symbol in it starts out with the whole of its own range.
  Slot add(Expr expr);
  void set(Slot symbol, Interval range);
  /// Gives one property of the device a value, for when the others keep their ranges.
  void setProperty(Expr property, Int value);
  Interval operator[](Slot slot) const { return values[slot]; }
  /// Each symbol met, with its slot.
  llvm::ArrayRef<std::pair<Expr, Slot>> symbols() const { return symbolSlots; }
  /// The two sides of every comparison that varies with threads or counters.
  std::vector<std::pair<Slot, Slot>> comparisons() const;
  /// The two sides of every test for equality that does not.
  std::vector<std::pair<Slot, Slot>> fixedEquations() const;
  /// For each slot, the positions in `symbols` of those that it is computed from.
  std::vector<llvm::SmallBitVector> sourcesAmong(llvm::ArrayRef<Slot> symbols) const;

  /// Computes again only what has changed operands.
  void update();
  /// For when only coordinates, counters and threads' own unknowns have changed.
  void updateVarying() { refresh(/*isVaryingOnly=*/true); }

  int64_t stepsRun() const { return stepCount; }

  /// Whether a signed overflow makes its result unknown, or is computed exactly.
  bool distrustsOverflow = false;
  /// Whether properties of the device take their typical values, or keep their ranges.
  bool assumesTypicalDevice = true;

private:
  struct Step {
    Expr expr;
    std::array<Slot, 3> operands{};
    bool isVarying = false;
    /// Those that are stale once this one has changed.
    llvm::SmallVector<Slot, 2> users = {};
  };

  void noteChange(Slot slot);
  void refresh(bool isVaryingOnly);
  Interval compute(Slot slot);
  Interval everyEarlier(Slot slot);
  Interval bisectIterations(Slot slot, Interval count, llvm::ArrayRef<Slot> order);

  std::pair<Expr, Int> chosenProperty;
  int64_t stepCount = 0;
  llvm::BitVector stale;
  std::pair<bool, bool> lastModes{false, true};
  std::vector<Step> steps;
  std::vector<Interval> values;
  std::vector<Slot> allSteps;
  std::vector<Slot> varyingSteps;
  std::vector<std::pair<Expr, Slot>> symbolSlots;
  llvm::DenseMap<Expr, Slot> slots;
  /// For each EveryEarlier, the steps of its condition.
  llvm::DenseMap<Slot, std::vector<Slot>> loopSteps;
};

} // namespace indexlint::prover
