#pragma once

#include "checks/prover/algebra/NormalForm.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace indexlint::prover {

/// Work that is left, counted in constraints derived, so that results repeat from run to run.
struct Effort {
  int64_t left = 0;

  bool isSpent() const { return left <= 0; }
};

/// A conjunction of polynomial constraints over the integers. It can show that there is no
/// solution, never that there is one: what it cannot handle, it forgets.
class System {
public:
  System(const NormalForm &form, Effort &effort) : form(&form), effort(&effort) {}

  void require(const Polynomial &value, Interval bounds);
  /// Requires that not all of the values are zero.
  void requireSomeNonZero(std::vector<Polynomial> values);
  bool isEvidentlyEmpty() const { return isEmpty; }
  /// Bounds that follow from the atoms' ranges, and from a constraint on this very value.
  Interval rangeOf(const Polynomial &value) const;

  /// Solves the equalities and eliminates the atoms, in search of a contradiction.
  bool isContradictory() &&;

private:
  /// `bounds` holds `shape`, which has no constant term, content 1 and a positive first term.
  struct Constraint {
    Polynomial shape;
    Interval bounds;
  };
  struct Scaled {
    Polynomial shape;
    Int factor;
    Int constant;
  };

  static Scaled standardise(const Polynomial &value);
  Interval atomRange(AtomId id) const;
  Interval boxRange(const Polynomial &value) const;
  void tighten(const Polynomial &nonNegative);
  void substitute(AtomId id, const Polynomial &value);
  std::vector<Constraint> extract(AtomId id);

  bool solveOneEquality(bool maySplit);
  bool substituteFrom(const Polynomial &zero, llvm::function_ref<bool(AtomId)> isWanted);
  bool splitByRadix(size_t position);
  bool isBelow(const Polynomial &value, const Polynomial &limit, size_t without) const;
  std::optional<AtomId> cheapestAtom() const;
  void eliminate(AtomId id);
  bool isContradictoryWith(bool maySplit);

  const NormalForm *form;
  Effort *effort;
  llvm::SmallDenseMap<AtomId, Interval, 16> ranges;
  std::vector<Constraint> constraints;
  std::vector<std::vector<Polynomial>> differences;
  bool isEmpty = false;
};

} // namespace indexlint::prover
