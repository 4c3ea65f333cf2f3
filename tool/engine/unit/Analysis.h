#pragma once

#include "checks/link/Outline.h"
#include "tool/engine/unit/UnitReport.h"
#include <functional>

namespace indexlint::engine {

/// Evaluates and checks the launches in the file that `outlines[unit]` describes. `load` gives the
/// program of any outline, and is called only for files that this one needs. Recurses deeply: give
/// it a stack of 512 MiB.
UnitReport analyseUnit(llvm::ArrayRef<link::Outline> outlines, size_t unit,
                       const std::function<Program(size_t)> &load, const AnalysisOptions &options);

} // namespace indexlint::engine
