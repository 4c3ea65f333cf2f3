#pragma once

#include "checks/analyses/policy/DataInputs.h"

namespace indexlint::analyses {

/// An overrun that needs data to pass a test, or an index from memory to have a value that the code
/// admits. The candidate's question asks for the overrun; it has no witness yet.
std::optional<Overrun> findDataOverrun(Inspection &inspection, DataInputs &inputs,
                                       Overrun candidate, Expr extent);

} // namespace indexlint::analyses
