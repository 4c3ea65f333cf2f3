#pragma once

#include "checks/picture/Picture.h"
#include "checks/rules/CheckLaunch.h"

#include <optional>

namespace indexlint {

/// Nothing if the launch's shape is opaque.
std::optional<Picture> drawFinding(const Launch &launch, Solver &solver, const Finding &finding,
                                   const Evidence &evidence);

} // namespace indexlint
