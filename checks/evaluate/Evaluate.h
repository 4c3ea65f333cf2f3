#pragma once

#include "checks/evaluate/machine/FileRecord.h"
#include "checks/link/Linker.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include "checks/model/symbolic/Entry.h"
#include <map>
#include <string>

namespace indexlint::evaluate {

/// Evaluates the code that leads to each launch in one file, and on into its kernel. A launch that
/// is reached in several ways is given to `consume` once for each, and is valid only in that call.
SkippedLaunches evaluateLaunches(link::Linker &linker, size_t unit,
                                 llvm::function_ref<void(const Launch &)> consume);

/// Evaluates each of the file's own entry points, but `main`, apart from any caller.
void evaluateEntries(link::Linker &linker, size_t unit,
                     llvm::function_ref<void(const Entry &)> consume);

} // namespace indexlint::evaluate
