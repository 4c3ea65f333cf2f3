#pragma once

#include "checks/model/program/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// Its globals and functions, one statement a line.
void printProgram(const Program &program, llvm::raw_ostream &out);

} // namespace indexlint
