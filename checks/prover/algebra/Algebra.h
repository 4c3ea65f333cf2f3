#pragma once

#include "checks/prover/algebra/System.h"

namespace indexlint::prover {

/// Whether the formulas cannot all hold. Put the one that matters most first: cases are split in
/// the order in which they turn up.
bool provesContradictory(const NormalForm &form, llvm::ArrayRef<FormulaId> formulas,
                         Effort &effort);

} // namespace indexlint::prover
