#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>
#include <vector>

namespace clang {
class SourceManager;
} // namespace clang

namespace indexlint::frontend {

/// A file's tokens after preprocessing, to be looked at before and while they are parsed.
class TokenStream {
public:
  /// The last token is the end of the file.
  TokenStream(std::vector<clang::Token> all, const clang::SourceManager &sources);

  llvm::ArrayRef<clang::Token> all() const { return tokens; }
  size_t size() const { return tokens.size(); }
  /// The end of the file also lies before the first token, so that neighbours need no test.
  const clang::Token &operator[](size_t at) const { return tokens[std::min(at, size() - 1)]; }
  /// Empty for what is no identifier.
  llvm::StringRef nameAt(size_t at) const;

  /// Whether it stands in the project's code, if only through a library's macro.
  bool isOwn(size_t at) const { return at < size() && own[at]; }
  /// Of an identifier in the project's code.
  std::optional<size_t> positionOf(clang::SourceLocation location) const;

  /// The position after a token, or for an opening bracket, after its partner.
  size_t skip(size_t at) const;
  /// The same backwards: the position before a token or its pair of brackets.
  size_t skipBack(size_t at) const;
  /// The innermost opening bracket around a token, or `size()`.
  size_t bracketAround(size_t at) const;
  /// If a `<` looks as if it opened template arguments, the position after them.
  std::optional<size_t> skipTemplateArguments(size_t less) const;
  /// The position after `a::b<c>::d`, which begins here.
  size_t skipQualifiedName(size_t at) const;
  /// Whether the name stands before chevrons anywhere.
  bool isLaunched(llvm::StringRef name) const { return launched.contains(name); }

private:
  std::vector<clang::Token> tokens;
  std::vector<bool> own;
  /// For a bracket the position of the other one, and for any other token its own.
  std::vector<uint32_t> partners;
  llvm::DenseMap<clang::SourceLocation, uint32_t> identifiers;
  llvm::DenseSet<llvm::StringRef> launched;
};

/// Such as `int`, `unsigned` and `auto`.
bool isTypeKeyword(const clang::Token &token);
/// Such as `const`, `static` and `inline`.
bool isQualifierKeyword(const clang::Token &token);
/// Whether it is written as macros are: in capitals, or between pairs of underscores.
bool looksLikeMacro(llvm::StringRef name);

} // namespace indexlint::frontend
