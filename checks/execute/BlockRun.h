#pragma once

#include "checks/execute/Interpreter.h"

namespace indexlint::execute {

/// Runs all the threads of one block together, and tells whether the fault at the sites happens: a
/// mask that does not fit its lanes, or a value from unset memory or an absent lane that is used.
bool blockShowsFault(Interpreter &interpreter, const Triple &blockIdx, const Triple &extents,
                     llvm::ArrayRef<SourceRange> sites);

} // namespace indexlint::execute
