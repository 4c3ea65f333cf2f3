#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/picture/map/LaunchMap.h"
#include "checks/picture/map/MapRequest.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::picture {

/// Whether the request's line holds the launch's `<<<`, its wrapper's call, its grid or its block.
bool isRequested(const Launch &launch, llvm::ArrayRef<std::string> files,
                 const MapRequest &request);

/// Sizes that the request leaves open are those of the launch's first finding, or else the source's
/// defaults, or small ones that the host's checks let through.
LaunchMap makeLaunchMap(const Launch &launch, llvm::ArrayRef<std::string> files,
                        prover::Solver &solver, const analyses::LaunchReport &checked,
                        const MapRequest &request);

} // namespace indexlint::picture
