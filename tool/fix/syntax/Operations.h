#pragma once

#include "checks/frontend/text/Tokens.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

// Just enough of C++'s expressions to find the parts of one that the analysis points at.

namespace indexlint::fix {

/// A place in the tokens. The analysis cuts a place off at the end of its first line.
struct Anchor {
  size_t first = 0;
  size_t endOffset = 0;
};

struct BinaryOperation {
  frontend::Span left;
  frontend::Span symbol;
  frontend::Span right;
};

/// The operation at an anchor, if it is written out there with one of these symbols. One that is in
/// the body of a macro is not.
std::optional<BinaryOperation> operationAt(const frontend::Tokens &tokens, Anchor anchor,
                                           llvm::ArrayRef<llvm::StringRef> symbols);

/// The expression that starts at a token, up to a comma, a closing bracket or `>>>`.
std::optional<frontend::Span> argumentAt(const frontend::Tokens &tokens, size_t first);

/// The first operand of the expression that starts at a token, with its casts and calls.
std::optional<frontend::Span> operandAt(const frontend::Tokens &tokens, size_t first);

/// The `>` that closes the template arguments which a token opens, if that is what it looks like.
std::optional<size_t> endOfTemplateArguments(const frontend::Tokens &tokens, size_t token);

/// Whether a `(` groups an expression, and does not hold the arguments of a call.
bool isGrouping(const frontend::Tokens &tokens, size_t token);

/// The opening parenthesis of each call.
std::vector<size_t> callsIn(const frontend::Tokens &tokens, frontend::Span span);

/// Whether a unary `&` stands before a token.
bool takesAddress(const frontend::Tokens &tokens, size_t token);

/// Whether the name at a token is assigned to, incremented or decremented there.
bool isAssigned(const frontend::Tokens &tokens, size_t token);

} // namespace indexlint::fix
