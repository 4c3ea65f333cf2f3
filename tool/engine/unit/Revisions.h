#pragma once

#include "checks/link/Linker.h"
#include "tool/engine/unit/UnitReport.h"

// The tasks of the gate, each on one side of a change.

namespace indexlint::engine {

UnitReport sampleBase(link::Linker &linker, size_t unit, const AnalysisOptions &options);
UnitReport compareWithBase(link::Linker &linker, size_t unit, const AnalysisOptions &options);
UnitReport retryOnBase(link::Linker &linker, size_t unit, const AnalysisOptions &options);

} // namespace indexlint::engine
