#pragma once

#include "checks/link/Linker.h"
#include "tool/engine/unit/UnitReport.h"

namespace indexlint::engine {

/// Samples the base revision's entry points, or tries those samples on the changed one.
UnitReport compareRevision(link::Linker &linker, size_t unit, const AnalysisOptions &options);

} // namespace indexlint::engine
