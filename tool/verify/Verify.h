#pragma once

#include "checks/frontend/build/Project.h"
#include "runtime-verify/Verifier.h"
#include "tool/engine/unit/Unit.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace indexlint::verify {

/// `project` must outlive it.
llvm::Expected<std::unique_ptr<runtime::Verifier>>
startVerifier(const runtime::VerifyOptions &options, frontend::Project &project);

std::vector<runtime::UnitReading> readingsOf(const frontend::Project &project);

/// In a process of their own.
llvm::Expected<std::vector<runtime::Verification>> runOnce(const runtime::VerifyOptions &options,
                                                           frontend::Project &project,
                                                           llvm::ArrayRef<runtime::Trial> trials);

/// For a fault that only a run showed. `run` is what the message calls that.
Finding findingOf(const Replay &replay, const runtime::Observation &observed, llvm::StringRef run);

/// Adds to the verdict on each narrowed contract how the base revision, which `project` compiles,
/// fares with the same call.
llvm::Error runOldLaunches(const runtime::VerifyOptions &options, frontend::Project &project,
                           outcome::Report &report);

/// Whether to report a fault that only a run showed. May change its severity.
using AdmitFault = llvm::function_ref<bool(Finding &)>;

/// Gives each finding its verdict and runs the units' quiet launches. A fault in one of those
/// becomes a warning, if it is admitted.
llvm::Error runTrials(runtime::Verifier &verifier, const frontend::Project &project,
                      llvm::ArrayRef<engine::Unit> units, AdmitFault admit,
                      outcome::Report &report);

} // namespace indexlint::verify
