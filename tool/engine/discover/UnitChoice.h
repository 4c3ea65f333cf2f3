#pragma once

#include "checks/frontend/build/Project.h"
#include "tool/engine/discover/UnitPool.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/sources/SourceIndex.h"

#include <vector>

namespace indexlint::engine {

/// Decides which files to compile so that all that can be said of the inputs is said, and lowers
/// them: the sources, the files that include an input or run its device code, each header that none
/// of them includes, and the files to join to all these.
std::vector<Unit> chooseUnits(const Inputs &inputs, frontend::Project &project, SourceIndex &index,
                              LowerUnits lower);

} // namespace indexlint::engine
