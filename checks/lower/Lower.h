#pragma once

#include "checks/frontend/Parse.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/ArrayRef.h"

namespace indexlint::lower {

/// Lowers the functions in the traversal scope of a CUDA, C++ or C file, and those they use. A
/// function with an error in it is marked as broken, unless the AST shows exactly what the
/// error spoiled. Fails if one of the user's rows does not fit its function.
llvm::Expected<Program> lowerProgram(const frontend::ParsedAst &ast,
                                     llvm::ArrayRef<frontend::LibraryRow> userRows);

} // namespace indexlint::lower
