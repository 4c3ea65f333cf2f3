#pragma once

#include "checks/frontend/recover/TokenStream.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace clang {
class IdentifierTable;
} // namespace clang

namespace indexlint::frontend {

/// Changes to a stream of tokens, by their positions in it.
class TokenEdits {
public:
  TokenEdits(const TokenStream &tokens, clang::IdentifierTable &names)
      : tokens(tokens), names(names), isDropped(tokens.size()) {}

  /// `words` are names, keywords and punctuation with blanks between them.
  void insertBefore(size_t at, llvm::StringRef words);
  void drop(size_t first, size_t end);
  bool drops(size_t at) const { return isDropped[at]; }
  /// Says that the edits take the name for something that a missing header defines.
  void noteAbsent(size_t name) { absent.push_back(tokens[name]); }

  std::vector<clang::Token> apply() const;

  const TokenStream &tokens;
  std::vector<clang::Token> absent;

private:
  clang::IdentifierTable &names;
  std::vector<bool> isDropped;
  std::map<size_t, std::vector<clang::Token>> insertions;
};

} // namespace indexlint::frontend
