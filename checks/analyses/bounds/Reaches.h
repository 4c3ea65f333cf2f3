#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/algebra/NormalForm.h"
#include "checks/prover/search/Domains.h"

namespace indexlint::analyses {

/// The bytes from `begin` up to `end`, in terms of the launch's sizes alone.
struct Reach {
  Expr begin;
  Expr end;
};

/// Bounds accesses by their guards and the launch's extents, for positive sizes at which no index
/// overflows. A guard is preferred, even where the grid stops short of it.
class Reaches {
public:
  /// The form takes sizes to lie from 1 to `largestSize`.
  explicit Reaches(const Launch &launch, Int largestSize = prover::kLargestOrdinarySize);

  std::optional<Reach> of(const Access &access);
  /// Whether its buffer is the caller's to size, and it is known how much that takes.
  bool isUnderContract(const Access &access);
  /// One that is at least, or at most, both.
  Expr larger(Expr a, Expr b);
  Expr smaller(Expr a, Expr b);

  prover::NormalForm form;

private:
  /// Both ends are included.
  struct Span {
    std::optional<Expr> lowest;
    std::optional<Expr> highest;
  };

  Span spanOf(Expr value);
  Span byStructure(Expr value);
  Span ofOperation(Expr value, const Span &a, const Span &b);
  void noteGuards(llvm::ArrayRef<Expr> path);
  bool isAtLeast(Expr a, Expr b);
  bool isNonNegative(const Span &span);

  const Launch &launch;
  std::optional<std::vector<Expr>> guardedPath;
  /// What the path says of the values with these polynomials.
  std::map<prover::Polynomial, llvm::SmallVector<Expr, 1>> ceilings;
  std::map<prover::Polynomial, llvm::SmallVector<Expr, 1>> floors;
  llvm::DenseMap<Expr, Span> spans;
};

} // namespace indexlint::analyses
