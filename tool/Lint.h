#pragma once

#include "tool/Options.h"
#include "tool/fix/Fixes.h"
#include "tool/report/Report.h"

#include "llvm/Support/Error.h"

namespace indexlint {

/// Checks the files that the options name. Fails only for wrong usage: trouble with one file is a
/// problem in the report.
llvm::Expected<Report> lint(const Options &options);

/// As `Relint` describes it.
llvm::Expected<Report> lintFixedTexts(const Options &options, const FixedTexts &texts,
                                      llvm::ArrayRef<std::string> paths);

/// Writes the map that the options ask for. `report` gets the problems, also when this fails.
llvm::Error mapLaunch(Options options, llvm::raw_ostream &out, Report &report);

} // namespace indexlint
