#pragma once

#include "checks/model/Replay.h"
#include "runtime-verify/instrument/Instrument.h"

#include <optional>
#include <string>

// The limits that every supported architecture shares. Each function gives the first that is
// broken.

namespace indexlint {

std::optional<std::string> brokenGridLimit(const Triple &grid, const KernelDemands &demands);
std::optional<std::string> brokenLimit(const Replay &replay, const KernelDemands &demands);

} // namespace indexlint
