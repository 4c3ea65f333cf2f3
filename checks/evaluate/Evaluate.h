#pragma once

#include "checks/evaluate/Linker.h"
#include "checks/model/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <string>

namespace indexlint {

/// Why launches were not analysed, or not whole, by their place.
using SkippedLaunches = std::map<SourceRange, std::string>;

/// Evaluates the code that leads to each launch in one file, and on into its kernel. A launch that
/// is reached in several ways is given to `consume` once for each, and is valid only in that call.
SkippedLaunches evaluateLaunches(Linker &linker, size_t unit,
                                 llvm::function_ref<void(const Launch &)> consume);

} // namespace indexlint
