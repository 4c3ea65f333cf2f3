#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/instrument/Instrument.h"

#include <optional>
#include <string>

namespace indexlint::runtime {

/// The first limit of the replay's target that its launch breaks.
std::optional<std::string> brokenLimit(const Replay &replay, const KernelDemands &demands);

} // namespace indexlint::runtime
