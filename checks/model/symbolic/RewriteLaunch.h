#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint {

/// Rewrites every value of the launch but the host's facts.
void rewriteLaunch(Launch &launch, Rewriter &rewriter);

} // namespace indexlint
