#pragma once

#include "checks/frontend/text/Tokens.h"
#include "checks/model/result/Remedy.h"
#include "tool/fix/edits/Replacement.h"
#include "tool/fix/syntax/Operations.h"

#include <optional>

// One function for each kind of remedy. Each gives nothing where the text does not allow its
// change; whether a change helps is not known here.

namespace indexlint::fix {

struct GuardRequest {
  llvm::ArrayRef<Remedy::Bound> bounds;
  /// Where the last of the bounds' positions is set.
  size_t position = 0;
  /// The accesses to protect.
  std::vector<size_t> faults;
  /// Whether threads wait for each other before those accesses, perhaps within a call.
  bool followsSync = false;
  /// The writes that the guard must not skip.
  std::vector<size_t> obstacles = {};
  /// Whether they wait for each other afterwards, so that none may leave or lack a value.
  bool precedesSync = false;
};

std::optional<Replacements> insertGuard(const frontend::Tokens &tokens,
                                        const GuardRequest &request);

/// The places for a barrier that may keep two accesses apart: before the second, and at the end of
/// the loop around both. `partings` are the tests at which a block's threads may part.
std::vector<Replacements> insertBarrier(const frontend::Tokens &tokens, size_t first, size_t second,
                                        llvm::ArrayRef<size_t> partings);

std::optional<Replacements> tightenComparison(const frontend::Tokens &tokens, Anchor comparison);

std::optional<Replacements> swapArguments(const frontend::Tokens &tokens, size_t grid,
                                          size_t block);

std::optional<Replacements> roundUp(const frontend::Tokens &tokens, Anchor division);

/// Widens the operation's first operand, and the variable that takes the result.
std::optional<Replacements> widen(const frontend::Tokens &tokens, Anchor operation);

inline Replacement insertion(size_t offset, std::string text) {
  return {offset, 0, std::move(text)};
}

inline Replacement replacementOf(const frontend::Tokens &tokens, frontend::Span span,
                                 llvm::StringRef text) {
  return {tokens.begin(span.first), tokens.spelling(span).size(), text.str()};
}

} // namespace indexlint::fix
