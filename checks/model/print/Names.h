#pragma once

#include "checks/model/program/Program.h"

#include "llvm/ADT/StringRef.h"

namespace indexlint {

// How the dumps spell the model's enumerations.

/// "i32", "u64", "f32", "ptr"; "int" for a mathematical integer.
std::string nameOf(ScalarType type);
/// A symbol for an infix operator, and a word for the others.
llvm::StringRef nameOf(Operator op);
llvm::StringRef nameOf(MemorySpace space);
llvm::StringRef nameOf(Scope scope);
llvm::StringRef nameOf(GateOp op);
llvm::StringRef nameOf(StreamOp op);

/// `(a + b)` or `min(a, b)`.
std::string spellOperation(Operator op, const std::string &a, const std::string &b);
/// Without the brackets that `spellOperation` put around the whole.
llvm::StringRef withoutBrackets(llvm::StringRef spelled);

/// A function's name with its scopes and template arguments; the mangled one if that is none.
std::string qualifiedNameOf(const std::string &mangled);

} // namespace indexlint
