#pragma once

#include "tool/cli/Options.h"
#include "tool/fix/Fixes.h"

namespace indexlint::cli {

/// `fix::findFixes`, with the fixed texts analysed under these options.
llvm::Expected<std::vector<fix::FixedFile>> findFixes(const Options &options,
                                                      outcome::Report &report);

} // namespace indexlint::cli
