#pragma once

#include "checks/contracts/Suspect.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint::contracts {

/// Holds a launch of the base revision to the suspect's shape, arguments and buffers, and looks for
/// the same fault of the same accesses there. The base may assume no more than the suspect does.
std::optional<Recurrence> retryWitness(const Suspect &suspect, const Launch &launch,
                                       llvm::ArrayRef<std::string> files);

} // namespace indexlint::contracts
