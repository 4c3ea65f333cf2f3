#pragma once

#include "checks/model/symbolic/Expr.h"

namespace indexlint::evaluate {

/// Given a right shift, sees whether it ends a division that is done by multiplying with a
/// precomputed reciprocal. Returns an equal value that says so, or else the shift itself.
Expr revealDivision(Expr shift);

} // namespace indexlint::evaluate
