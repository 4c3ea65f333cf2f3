#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>

// The algebra of loop counters. A value is invariant if its loop depth is below the loop's.

namespace indexlint::evaluate {

/// What one iteration adds, if `after` is `before` plus something invariant.
std::optional<Expr> stepBetween(Expr before, Expr after, uint16_t loopDepth);

/// A test that holds until a gap has closed.
struct Countdown {
  /// Positive while the loop goes on.
  Expr gap;
  /// By how much each iteration narrows it.
  Expr rate;
  /// Whether the loop stops only when the gap is exactly 0, as with `i != n`.
  bool needsExactHit = false;
};

std::optional<Countdown> asCountdown(Expr test, const llvm::DenseMap<Expr, Expr> &steps,
                                     uint16_t loopDepth);

/// How often a loop runs that counts up from `start` while `1 << counter` is below a fixed value,
/// and perhaps the counter below a constant.
std::optional<Expr> roundsToReach(llvm::ArrayRef<Expr> goesOn, Expr counter, Int start,
                                  uint16_t loopDepth);

} // namespace indexlint::evaluate
