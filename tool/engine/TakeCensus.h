#pragma once

#include "checks/model/result/Census.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace indexlint::engine {

/// Counts each kernel and launch once, however many units include it.
Census takeCensus(const Inputs &inputs, llvm::ArrayRef<Unit> units);

/// Sorted: an error for each file of which nothing was analysed, a warning for each other one that
/// is incomplete. Files that stumble over the same line of a header share a warning.
std::vector<Problem> listProblems(const Inputs &inputs, llvm::ArrayRef<Unit> units);

} // namespace indexlint::engine
