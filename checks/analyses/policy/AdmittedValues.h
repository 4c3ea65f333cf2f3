#pragma once

#include "checks/analyses/policy/DataInputs.h"
#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::analyses {

/// A value that the code itself allows a part of an index to have.
struct Admitted {
  Expr part;
  Expr value;
};

/// For an index that comes from memory: the ends of its clamps and guards, a sentinel that the
/// kernel tests for elsewhere, and the lowest signed byte. `elements` is the buffer's length.
std::vector<Admitted> admittedValues(const Launch &launch, DataInputs &inputs, const Access &access,
                                     Expr elements);

/// Puts the value in the part's place.
Rewriter assuming(Admitted admitted);

} // namespace indexlint::analyses
