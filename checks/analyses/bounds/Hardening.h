#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// A witness, at sizes of any magnitude, whose buffers fit in the GPU's memory.
std::optional<prover::Witness> findFittingWitness(Inspection &inspection,
                                                  prover::Question question);

/// Makes it one finding with all others of its rule that the same host function launches, since one
/// check there ends them.
void blameLauncher(const Inspection &inspection, Finding &finding);

/// Such sizes at which the grid passes the limit of this axis.
std::optional<prover::Witness> findHugeGrid(Inspection &inspection, unsigned axis);

} // namespace indexlint::analyses
