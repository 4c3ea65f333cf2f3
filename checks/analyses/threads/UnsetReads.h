#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// A thread that reads, or adds to, an element of shared memory or of a fresh allocation that no
/// earlier write reaches. Whether the value is then used is for a run to tell.
std::optional<prover::Witness> findUnsetRead(Inspection &inspection, const Access &read);

} // namespace indexlint::analyses
