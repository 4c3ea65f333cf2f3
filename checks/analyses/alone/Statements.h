#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/algebra/NormalForm.h"

namespace indexlint::analyses {

/// A test that keeps a position, which differs among threads or rounds, below a limit, which does
/// not.
struct Guard {
  Expr position;
  Expr limit;
  bool admitsLimit = false;
  SourceRange place;
  /// The first access under it, or the first effect if it has one.
  const Access *access = nullptr;

  Expr admits(Expr value) const { return admitsLimit ? value <= limit : value < limit; }
};

/// Those on the way to the access. `tid < min(n - first, 64)` is `first + tid < n` and `tid < 64`.
std::vector<Guard> guardsOf(const Access &access);

/// A remainder, spelt out or not, comes round again, so a test of it admits the whole of an axis.
/// What is left of a count falls.
bool growsWith(Expr value, Traits coordinate);

/// What a kernel and its launch say of their sizes, in arithmetic as it was meant: with no
/// conversions, and no wrapping.
class Statements {
public:
  Statements(const Launch &launch, prover::NormalForm &form);
  Statements(const Statements &) = delete;
  Statements &operator=(const Statements &) = delete;

  /// The writes and atomics to global memory, and the writes to surfaces.
  llvm::ArrayRef<const Access *> effects() const { return allEffects; }
  /// Those of the accesses to global memory, each once.
  llvm::ArrayRef<Guard> guards() const { return allGuards; }

  Expr meant(Expr value) { return intent(value); }
  const prover::Polynomial &polynomial(Expr value) { return form.polynomial(meant(value)); }
  bool areSame(Expr a, Expr b);
  /// The value in the first thread of the first block, in the first round of each loop.
  Expr atOrigin(Expr value);
  /// How far one step of a coordinate or a counter moves the value, if that is always the same.
  std::optional<Expr> strideOf(Expr value, Expr unknown);
  /// Whether the index is made from the position, and grows with it.
  bool follows(Expr index, Expr position);
  /// Whether the index comes to its next row once the position has come to the length.
  bool isRowLength(Expr length, Expr position, Expr index);
  /// Whether the launch gives the coordinate only the value 0, and not as a count that came out so.
  bool isLeftOut(Expr coordinate) const;

private:
  std::optional<Expr> withoutTypes(Expr node);

  const Launch &launch;
  prover::NormalForm &form;
  std::vector<const Access *> allEffects;
  std::vector<Guard> allGuards;
  Rewriter intent{[this](Expr node) { return withoutTypes(node); }};
};

/// The counters of the kernel's own loops in the value.
ExprSet roundsIn(Expr value);

} // namespace indexlint::analyses
