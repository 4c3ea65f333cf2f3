#pragma once

#include "tool/gate/history/BaseRevision.h"
#include "tool/outcome/Report.h"

namespace indexlint::gate {

/// Marks the problems with files that the change does not bear on, and keeps them from deciding
/// the exit status.
llvm::Error markOldProblems(llvm::ArrayRef<BaseRevision> bases, const engine::Engine &engine,
                            llvm::ArrayRef<engine::Unit> units, outcome::Report &report);

} // namespace indexlint::gate
