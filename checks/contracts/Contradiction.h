#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::contracts {

/// A message for the user, if the facts that the configuration states for this launch cannot all
/// hold. Anything could then be proved of it.
std::optional<std::string> findContradiction(const Launch &launch, prover::Solver &solver);

} // namespace indexlint::contracts
