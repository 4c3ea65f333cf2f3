#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// A launcher answers for the sizes that it allocates, asks a tensor for or rounds up itself, and
/// for no others. Gives the overrun a witness that needs only such sizes, if there is one.
void gradeParameters(Inspection &inspection, Overrun &overrun, Expr extent);

/// Whether the position is made of a size that the extent knows nothing of, so that an overrun
/// would only break a contract.
bool isCallersToFit(Inspection &inspection, const Access &access, Expr position, Expr extent);

/// Whether nothing in the launch or the access has a say in the size, or depends on it.
bool isUnrelated(const Launch &launch, const Access &access, Expr size);

} // namespace indexlint::analyses
