#pragma once

#include "checks/evaluate/machine/FileRecord.h"
#include "checks/link/Linker.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include "checks/model/symbolic/Entry.h"
#include <map>
#include <string>

namespace indexlint::evaluate {

struct Evaluated {
  SkippedLaunches skipped;
  /// Whether some way of the host reads or writes memory that only the device can reach.
  bool mayTouchDeviceOnHost = false;
};

/// Evaluates the code that leads to each launch in one file, and on into its kernel. A launch that
/// is reached in several ways is given to `consume` once for each, and is valid only in that call.
/// Exported functions with one of the `linkNames` are entry points, whoever calls them.
Evaluated evaluateLaunches(link::Linker &linker, size_t unit,
                           llvm::function_ref<void(const Launch &)> consume,
                           const std::set<std::string> &linkNames = {});

/// Evaluates each of the file's own entry points, but `main`, apart from any caller. The
/// functions with one of the `linkNames` count as such though they launch nothing.
void evaluateEntries(link::Linker &linker, size_t unit,
                     llvm::function_ref<void(const Entry &)> consume,
                     const std::set<std::string> &linkNames = {});

/// Evaluates a kernel for any thread of any launch, on unknown arguments. Nothing is given to
/// `consume` if some of the kernel had to be left out.
void evaluateKernel(link::Linker &linker, link::Routine kernel,
                    llvm::function_ref<void(const Launch &)> consume);

} // namespace indexlint::evaluate
