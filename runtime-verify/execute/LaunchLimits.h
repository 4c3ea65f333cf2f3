#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/instrument/Instrument.h"

#include <optional>
#include <string>

// The limits that every supported architecture shares. Each function gives the first that is
// broken.

namespace indexlint::runtime {

std::optional<std::string> brokenGridLimit(const Triple &grid, const KernelDemands &demands);
std::optional<std::string> brokenLimit(const Replay &replay, const KernelDemands &demands);

} // namespace indexlint::runtime
