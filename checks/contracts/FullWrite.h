#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/Prover.h"

namespace indexlint::contracts {

/// Whether the access is shown to write every byte from 0 up to `end`. The form is one in which
/// sizes are positive.
bool writesAllUpTo(const Launch &launch, const Access &write, Expr end, prover::NormalForm &form,
                   prover::Prover &prover);

} // namespace indexlint::contracts
