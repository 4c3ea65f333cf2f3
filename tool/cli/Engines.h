#pragma once

#include "tool/cli/Options.h"
#include "tool/engine/Engine.h"
#include "tool/gate/spots/Selection.h"
#include "tool/outcome/Report.h"
#include "tool/verify/Replayer.h"

namespace indexlint::cli {

/// `analysis` holds for every file, with its rules added to the file's own. The selection must
/// outlive the engine.
llvm::Expected<engine::Engine> openEngine(const Options &options, gate::Selection &selection,
                                          engine::AnalysisOptions analysis,
                                          verify::Replayer *replayer = nullptr);

/// A report with the problems and the census, and no findings yet.
outcome::Report accountFor(const engine::Inputs &inputs, llvm::ArrayRef<engine::Unit> units);

} // namespace indexlint::cli
