#pragma once

#include "checks/model/result/Contract.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::contracts {

Contract deriveContract(const Entry &entry, llvm::ArrayRef<std::string> files,
                        prover::Solver &solver);

} // namespace indexlint::contracts
