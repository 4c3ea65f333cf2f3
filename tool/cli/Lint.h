#pragma once

#include "tool/cli/Options.h"
#include "tool/outcome/Report.h"

#include "llvm/Support/Error.h"

namespace indexlint::cli {

/// Checks the files that the options name. Fails only for wrong usage: trouble with one file is a
/// problem in the report.
llvm::Expected<outcome::Report> lint(const Options &options);

/// Writes the map that the options ask for. `report` gets the problems, also when this fails.
llvm::Error mapLaunch(const Options &given, llvm::raw_ostream &out, outcome::Report &report);

/// The same for the stage that --dump names.
llvm::Error dumpStage(const Options &options, llvm::raw_ostream &out, outcome::Report &report);

/// Adds to a finished recording what the working folder's sources say of its kernels.
llvm::Error sealRecording(const Options &options, const record::Recording &recording);

} // namespace indexlint::cli
