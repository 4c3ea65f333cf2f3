#pragma once

#include "checks/frontend/Project.h"
#include "tool/Inputs.h"
#include "tool/Unit.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace indexlint {

/// Fills in `lowered` or `failure`.
using LowerUnits = llvm::function_ref<void(llvm::MutableArrayRef<Unit>)>;

/// Decides which files to compile so that every input is covered, and lowers them: the sources, an
/// includer for each header that they leave out or else that header itself, and the neighbours
/// that define functions which all these use.
std::vector<Unit> chooseUnits(const Inputs &inputs, Project &project, LowerUnits lower);

} // namespace indexlint
