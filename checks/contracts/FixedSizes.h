#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

namespace indexlint::contracts {

/// The faults that the launch has at these very sizes, of the kinds that a footprint does not show:
/// races, barriers, alignment, and overruns of what the code allocates itself. Where the sizes are
/// free the rules must allow for a contract that excludes them.
std::vector<Finding> faultsAt(const Launch &launch, const prover::Witness &sizes,
                              llvm::ArrayRef<std::string> files, int64_t &workLeft);

} // namespace indexlint::contracts
