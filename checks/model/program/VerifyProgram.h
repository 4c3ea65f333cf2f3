#pragma once

#include "checks/model/program/Program.h"

#include "llvm/Support/Error.h"

namespace indexlint {

/// Fails, naming the first node at fault, unless the program has the form that `Program.h` gives
/// it. The evaluator relies on that without checking.
llvm::Error verifyProgram(const Program &program);

} // namespace indexlint
