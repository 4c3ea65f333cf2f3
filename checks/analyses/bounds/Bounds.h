#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// Asks the bounds question of every access, the first time that it is called for a launch.
const Bounds &boundsOf(Inspection &inspection);

} // namespace indexlint::analyses
