#pragma once

#include "checks/analyses/alone/Rounding.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/algebra/NormalForm.h"

#include <optional>

namespace indexlint::analyses {

/// A position along a rounded-up axis that an access's index grows with.
struct Overshoot {
  Expr position;
  /// Holds for the threads whose position lies beyond the extent.
  Expr isBeyond;
};

/// Nothing if the index does not follow the axis, or is clamped or wrapped on the way.
std::optional<Overshoot> overshootOf(const Launch &launch, const Access &access, unsigned axis,
                                     const Tiling &tiling, prover::NormalForm &form);

} // namespace indexlint::analyses
