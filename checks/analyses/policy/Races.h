#pragma once

#include "checks/analyses/policy/Blame.h"

// A race that needs no particular size needs no caller either.

namespace indexlint::analyses {

/// An extent that is simply passed in, on a later axis that is not used, is 1.
std::vector<Expr> contractOnUnusedAxes(const Launch &launch, Traits used);

/// Two threads that meet as `question` asks, whatever contract the callers keep.
std::optional<Judged> findOwnCollision(Inspection &inspection, const Access &first,
                                       const Access &second, prover::Question question);

} // namespace indexlint::analyses
