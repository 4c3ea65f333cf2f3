#pragma once

#include "checks/frontend/Project.h"
#include "tool/Analysis.h"
#include "tool/Inputs.h"
#include "tool/Unit.h"
#include "tool/Workers.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace indexlint {

using OptionsForUnit = llvm::function_ref<AnalysisOptions(llvm::StringRef file)>;

/// Lowers and analyses the inputs and the other files that they need. Each step of each unit comes
/// from the cache or else gets a worker, and the unit records its result or its failure.
std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, OptionsForUnit optionsFor,
                             const WorkerLimits &limits);

/// With the same options for every unit.
std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, const AnalysisOptions &options,
                             const WorkerLimits &limits);

} // namespace indexlint
