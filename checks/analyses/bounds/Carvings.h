#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// The writes that run from one part of dynamic shared memory into the next, while both are in use.
std::vector<Overrun> findClobberedParts(Inspection &inspection);

} // namespace indexlint::analyses
