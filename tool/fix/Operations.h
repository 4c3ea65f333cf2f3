#pragma once

#include "tool/fix/Tokens.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

// Just enough of C++'s expressions to find the parts of one that the analysis points at.

namespace indexlint::fixing {

/// A place in the tokens. The analysis cuts a place off at the end of its first line.
struct Anchor {
  size_t first = 0;
  size_t endOffset = 0;
};

struct BinaryOperation {
  Span left;
  Span symbol;
  Span right;
};

/// The operation at an anchor, if it is written out there with one of these symbols. One that is in
/// the body of a macro is not.
std::optional<BinaryOperation> operationAt(const Tokens &tokens, Anchor anchor,
                                           llvm::ArrayRef<llvm::StringRef> symbols);

/// The expression that starts at a token, up to a comma, a closing bracket or `>>>`.
std::optional<Span> argumentAt(const Tokens &tokens, size_t first);

/// The first operand of the expression that starts at a token, with its casts and calls.
std::optional<Span> operandAt(const Tokens &tokens, size_t first);

/// The `>` that closes the template arguments which a token opens, if that is what it looks like.
std::optional<size_t> endOfTemplateArguments(const Tokens &tokens, size_t token);

/// Whether a `(` groups an expression, and does not hold the arguments of a call.
bool isGrouping(const Tokens &tokens, size_t token);

/// The opening parenthesis of each call.
std::vector<size_t> callsIn(const Tokens &tokens, Span span);

/// Whether the name at a token is assigned to, incremented or decremented there.
bool isAssigned(const Tokens &tokens, size_t token);

} // namespace indexlint::fixing
