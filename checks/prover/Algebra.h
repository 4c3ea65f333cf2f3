#pragma once

#include "checks/prover/System.h"

namespace indexlint {

/// Whether the formulas cannot all hold. Put the one that matters most first: cases are split in
/// the order in which they turn up.
bool refuteByAlgebra(const NormalForm &form, llvm::ArrayRef<FormulaId> formulas, Effort &effort);

} // namespace indexlint
