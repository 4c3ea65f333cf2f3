#pragma once

#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/Spread.h"

namespace indexlint::analyses {

/// A position that a guard admits, and that no thread has.
struct Shortfall : Judged {
  Guard guard;
  Promise promise;
  Int position = 0;
  /// Where the guard's access would have gone, if that is known.
  std::optional<Int> offset;
};

std::optional<Shortfall> findShortfall(Inspection &inspection, const Guard &guard,
                                       const Promise &promise);

/// The first whose promise `isWanted`.
std::optional<Shortfall> findShortfall(Inspection &inspection,
                                       llvm::function_ref<bool(Promise::Cause)> isWanted);

/// At the launch, with notes on the guard and on the work that is left undone.
Finding &reportShortfall(Inspection &inspection, const Shortfall &shortfall, std::string message);

/// For a loop whose start that coordinate moves furthest.
std::string adviceOnStep(Expr outermost);

/// Two threads that differ in the coordinates which a position is made from, and still have the
/// same one, and the same address, when they come to the access.
std::optional<Judged> findSharedPosition(Inspection &inspection, const Access &access,
                                         Expr position);

/// Reports the first loop, among those around an access that `isWanted`, which steps by less than
/// the number of threads that share it.
bool reportShortStride(Inspection &inspection, llvm::function_ref<bool(const Access &)> isWanted);

} // namespace indexlint::analyses
