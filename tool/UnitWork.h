#pragma once

#include "checks/frontend/Project.h"
#include "tool/Analysis.h"
#include "tool/Inputs.h"
#include "tool/Unit.h"
#include "tool/Workers.h"

#include "llvm/ADT/ArrayRef.h"

// The two phases of a run. Each gives every unit a worker, and records its result or its failure.

namespace indexlint {

void lowerUnits(llvm::MutableArrayRef<Unit> units, Project &project, const Inputs &inputs,
                const WorkerLimits &limits);

/// Analyses the units that need it, joined with all the others.
void analyseUnits(llvm::MutableArrayRef<Unit> units, const AnalysisOptions &options,
                  const WorkerLimits &limits);

/// Both phases, for the inputs and for the other files that they need.
std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, const AnalysisOptions &options,
                             const WorkerLimits &limits);

} // namespace indexlint
