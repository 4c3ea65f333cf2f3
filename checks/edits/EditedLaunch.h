#pragma once

#include "checks/model/result/EditMark.h"
#include "checks/prover/Prover.h"

namespace indexlint::edits {

/// Tells which values are computed from some nodes, and remembers it.
class Dependents {
public:
  /// `passesOn` is false for a node that hides what it is made from.
  explicit Dependents(
      std::function<bool(Expr)> isSource,
      std::function<bool(Expr)> passesOn = [](Expr) { return true; })
      : isSource(std::move(isSource)), passesOn(std::move(passesOn)) {}

  bool contains(Expr value);
  bool containsAny(llvm::ArrayRef<Expr> values);

private:
  std::function<bool(Expr)> isSource;
  std::function<bool(Expr)> passesOn;
  llvm::DenseMap<Expr, bool> known;
};

/// A launch of the fixed code with its switches, and what the checks of all kinds of edits ask.
class EditedLaunch {
public:
  EditedLaunch(const Launch &launch, llvm::ArrayRef<std::string> files, prover::Solver &solver);

  bool covers(const EditMark &mark, SourceRange range) const {
    return range.isValid() && mark.covers(placeOf(range, files));
  }
  /// Proved for every size.
  bool isNever(Expr claim, std::vector<Expr> conditions = {});
  /// Also that before the start. False where the buffer's size is not known.
  Expr isOutOfBounds(const Access &access) const;
  /// Of its accesses, barriers and warp calls.
  std::vector<Expr> allValues() const;

  const Launch &launch;
  ExprPool &pool;
  prover::Prover prover;
  /// These set every switch.
  Rewriter before;
  Rewriter after;

private:
  llvm::ArrayRef<std::string> files;
};

} // namespace indexlint::edits
