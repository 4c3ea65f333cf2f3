#pragma once

#include "checks/model/result/EditMark.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Solver.h"

#include <map>

namespace indexlint::edits {

/// For each fix that bears on a launch of the fixed code, whether it is shown to leave alone what
/// was right there. The program must have its switches.
std::map<uint32_t, bool> vet(const Launch &launch, llvm::ArrayRef<std::string> files,
                             llvm::ArrayRef<EditMark> marks, prover::Solver &solver);

} // namespace indexlint::edits
