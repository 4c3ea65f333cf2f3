#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/algebra/NormalForm.h"

#include <optional>
#include <string>

namespace indexlint::analyses {

/// A value of sizes as a maintainer would write it, with no casts and like terms gathered. Nothing
/// if a part of it has no name.
std::optional<std::string> spellSize(const prover::NormalForm &form,
                                     const prover::Polynomial &value);

/// Replaces what has no name by the innermost variable that holds it.
Rewriter namingByVariables();

/// The value in names that mean it just before the launch, or nothing if there are none.
std::optional<std::string> spellInLauncher(const Launch &launch, Expr value);

} // namespace indexlint::analyses
