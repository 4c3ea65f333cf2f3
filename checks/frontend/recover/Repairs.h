#pragma once

#include "checks/frontend/recover/TokenEdits.h"

namespace indexlint::frontend {

/// Rewrites what no declaration could make grammatical: the macros of a missing header, and the
/// methods of its classes. Each works on the result of the one before.
void repairDeclarations(TokenEdits &edits);
void repairStatements(TokenEdits &edits);

/// Drops the macros among the words of a declaration that begins here, such as `EXPORT` in
/// `EXPORT void run()`. Gives the position after those words.
size_t dropMacrosAmongSpecifiers(TokenEdits &edits, size_t first, llvm::StringRef className = {});

enum class BraceKind : uint8_t { Namespace, Class, Code };
/// For an opening brace outside functions, in a declaration that begins at `first`.
BraceKind kindOfBrace(const TokenStream &tokens, size_t first, size_t brace);

} // namespace indexlint::frontend
