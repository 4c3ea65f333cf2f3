#pragma once

#include "checks/lower/formula/Formula.h"
#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// The whole call as the formula has it, or why the two do not fit.
llvm::Expected<NodeId> applyFormula(LibraryCall &call, const RowFormula &formula);

} // namespace indexlint::lower
