#pragma once

#include "checks/frontend/Project.h"
#include "runtime-verify/Verifier.h"
#include "tool/Options.h"
#include "tool/Unit.h"
#include "tool/report/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace indexlint {

/// Null unless the options ask for runs. `project` must outlive it.
llvm::Expected<std::unique_ptr<Verifier>> startVerifier(const Options &options, Project &project);

/// Gives each finding its verdict and runs the units' quiet launches. A fault in one of those
/// becomes a warning, unless it is the business of a rule that is not among `rules`.
llvm::Error verify(Verifier &verifier, llvm::ArrayRef<Unit> units,
                   llvm::ArrayRef<std::string> rules, Report &report);

} // namespace indexlint
