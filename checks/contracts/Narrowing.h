#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::contracts {

/// Makes the calls that the base revision handled again, and reports the first that now goes wrong.
std::optional<Finding> findNarrowing(const Entry &entry, const EntrySamples &before,
                                     llvm::ArrayRef<std::string> files, prover::Solver &solver,
                                     int64_t &workLeft);

} // namespace indexlint::contracts
