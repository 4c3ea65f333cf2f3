#pragma once

#include "checks/frontend/text/Tokens.h"

#include <optional>
#include <vector>

// Just enough of C++'s statements to put a new one in the right place.

namespace indexlint::fix {

/// The opening brace of the innermost block around a token.
std::optional<size_t> blockAround(const frontend::Tokens &tokens, size_t token);

/// What leads up to a block's opening brace, that included: a signature, or a loop's head.
frontend::Span headOf(const frontend::Tokens &tokens, size_t block);

bool isBodyOfVoidFunction(const frontend::Tokens &tokens, size_t block);

std::optional<frontend::Span> statementAt(const frontend::Tokens &tokens, size_t first);

/// None if the block cannot be taken apart.
std::vector<frontend::Span> statementsOf(const frontend::Tokens &tokens, size_t block);

/// Whether a statement branches or loops.
bool isControl(const frontend::Tokens &tokens, frontend::Span statement);

struct Declarator {
  /// With its `*` and its initialiser.
  frontend::Span span;
  size_t name = 0;
};

struct VariableDeclaration {
  frontend::Span type;
  std::vector<Declarator> declarators;
};

std::optional<VariableDeclaration> asDeclaration(const frontend::Tokens &tokens,
                                                 frontend::Span statement);

} // namespace indexlint::fix
