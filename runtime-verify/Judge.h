#pragma once

#include "runtime-verify/Verification.h"
#include "runtime-verify/execute/Execution.h"
#include "runtime-verify/instrument/Instrument.h"

// From what was observed to a verdict. The back end and the device are left to the caller.

namespace indexlint::runtime {

Verification judgeRun(const Trial &trial, const KernelMap &map, const Execution &execution);

/// For a trial that expects a refusal, or whose launch was refused.
Verification judgeRefusal(const Trial &trial, Backend backend, std::optional<std::string> refusal);

Verification judgeCopy(const Replay &replay, std::optional<std::string> refusal);
Verification inconclusive(std::string reason);

} // namespace indexlint::runtime
