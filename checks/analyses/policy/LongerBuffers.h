#pragma once

#include "checks/analyses/policy/Extents.h"

// What says that a buffer goes on past the extent that its positions are made from.

namespace indexlint::analyses {

/// The host checks it, a guard goes by another size, or the kernel fills what lies beyond.
bool isSaidToBeLonger(Inspection &inspection, const Access &access, const StatedExtent &stated);

/// Whether the guard that lets the witness through stops elsewhere on purpose: at the end of a
/// border, or at a larger count.
bool isGuardedFurtherOn(Inspection &inspection, const Access &access, const StatedExtent &stated,
                        const prover::Question &question, const prover::Witness &witness);

} // namespace indexlint::analyses
