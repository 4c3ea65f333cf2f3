#pragma once

#include "checks/model/program/Program.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace indexlint::lower {

/// Lowers the functions in the traversal scope of a CUDA, C++ or C file, and those they use. A
/// function with one of `errors` in it is marked as broken, unless the AST shows exactly what the
/// error spoiled.
Program lowerProgram(clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors);

} // namespace indexlint::lower
