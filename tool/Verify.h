#pragma once

#include "checks/frontend/Project.h"
#include "runtime-verify/Verifier.h"
#include "tool/Options.h"
#include "tool/Unit.h"
#include "tool/report/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace indexlint {

/// Null unless the options ask for runs. `project` must outlive it.
llvm::Expected<std::unique_ptr<Verifier>> startVerifier(const Options &options, Project &project);

/// Whether to report a fault that only a run showed. May change its severity.
using AdmitFault = llvm::function_ref<bool(Finding &)>;

/// Gives each finding its verdict and runs the units' quiet launches. A fault in one of those
/// becomes a warning, if it is admitted.
llvm::Error verify(Verifier &verifier, llvm::ArrayRef<Unit> units, AdmitFault admit,
                   Report &report);

} // namespace indexlint
