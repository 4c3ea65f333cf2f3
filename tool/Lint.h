#pragma once

#include "tool/Options.h"
#include "tool/report/Report.h"

#include "llvm/Support/Error.h"

namespace indexlint {

/// Checks the files that the options name. Fails only for wrong usage: trouble with one file is a
/// problem in the report.
llvm::Expected<Report> lint(const Options &options);

} // namespace indexlint
