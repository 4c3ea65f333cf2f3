#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/picture/draw/Picture.h"
#include "checks/prover/search/Solver.h"

#include <optional>

namespace indexlint::picture {

/// Nothing if the launch's shape is opaque.
std::optional<Picture> drawFinding(const Launch &launch, prover::Solver &solver,
                                   const Finding &finding, const analyses::Evidence &evidence);

} // namespace indexlint::picture
