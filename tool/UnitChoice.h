#pragma once

#include "checks/frontend/Project.h"
#include "tool/Inputs.h"
#include "tool/SourceIndex.h"
#include "tool/UnitPool.h"

#include <vector>

namespace indexlint {

/// Decides which files to compile so that all that can be said of the inputs is said, and lowers
/// them: the sources, the files that include an input or run its device code, each header that none
/// of them includes, and the files to join to all these.
std::vector<Unit> chooseUnits(const Inputs &inputs, Project &project, SourceIndex &index,
                              LowerUnits lower);

} // namespace indexlint
