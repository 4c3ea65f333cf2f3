#pragma once

#include "tool/fix/Tokens.h"

#include <optional>
#include <vector>

// Just enough of C++'s statements to put a new one in the right place.

namespace indexlint::fixing {

/// The opening brace of the innermost block around a token.
std::optional<size_t> blockAround(const Tokens &tokens, size_t token);

/// What leads up to a block's opening brace, that included: a signature, or a loop's head.
Span headOf(const Tokens &tokens, size_t block);

bool isBodyOfVoidFunction(const Tokens &tokens, size_t block);

std::optional<Span> statementAt(const Tokens &tokens, size_t first);

/// None if the block cannot be taken apart.
std::vector<Span> statementsOf(const Tokens &tokens, size_t block);

/// Whether a statement branches or loops.
bool isControl(const Tokens &tokens, Span statement);

struct Declarator {
  /// With its `*` and its initialiser.
  Span span;
  size_t name = 0;
};

struct VariableDeclaration {
  Span type;
  std::vector<Declarator> declarators;
};

std::optional<VariableDeclaration> asDeclaration(const Tokens &tokens, Span statement);

} // namespace indexlint::fixing
