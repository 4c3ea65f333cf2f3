#pragma once

#include "checks/analyses/inspection/Inspection.h"

// What says that a size need not be a multiple of anything.

namespace indexlint::analyses {

/// By a guard on each thread, a grid that is rounded up from it, or a block that is cut down to it.
bool mayBeRagged(Inspection &inspection, Expr size);

/// The sizes whose remainder the kernel works off one element at a time.
std::vector<Expr> sizesWithTail(Inspection &inspection);

/// Whether another launch of the same launcher begins where a division of the size left off.
bool hasLaunchForTail(const Launch &launch, Expr size);

/// Whether the axis is a size divided by another that comes from out of sight and is not the
/// block's. That may have been picked to fit.
bool hasShareToFit(Inspection &inspection, unsigned axis);

/// The size that the grid is rounded up from is free to leave the last block part full.
Doubts doubtsOfPartBlock(Inspection &inspection, const prover::Witness &witness);

} // namespace indexlint::analyses
