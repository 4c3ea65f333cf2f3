#pragma once

#include "checks/frontend/text/Lexer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace indexlint::frontend {

/// The tokens from `first` to `last`, both included.
struct Span {
  size_t first = 0;
  size_t last = 0;

  bool contains(size_t token) const { return first <= token && token <= last; }
};

/// The lexemes of a text's code, without its directives, and with its brackets paired.
class Tokens {
public:
  explicit Tokens(llvm::StringRef text);

  size_t size() const { return tokens.size(); }
  /// Empty before the first token and after the last, so that neighbours need no test.
  llvm::StringRef operator[](size_t token) const;
  llvm::StringRef spelling(Span span) const {
    return text.slice(begin(span.first), end(span.last));
  }

  size_t begin(size_t token) const { return tokens[token].spelling.data() - text.data(); }
  size_t end(size_t token) const { return begin(token) + tokens[token].spelling.size(); }
  llvm::ArrayRef<llvm::StringRef> comments() const { return commentSpellings; }
  std::optional<size_t> startingAt(size_t offset) const;

  /// An identifier or a keyword.
  bool isName(size_t token) const;
  /// A name or a literal.
  bool isWord(size_t token) const;
  /// Whether the text goes on with `characters` from this token.
  bool spells(size_t token, llvm::StringRef characters) const;
  bool mentions(Span span, llvm::StringRef word) const;

  /// The other one of a pair of brackets.
  std::optional<size_t> partner(size_t token) const;
  /// The opening bracket of the innermost pair around a token.
  std::optional<size_t> parent(size_t token) const { return tokens[token].parent; }
  /// The next token, or for an opening bracket the one after its partner.
  size_t skip(size_t token) const;

  /// The space, comments and directives between a token and the next.
  llvm::StringRef gapAfter(size_t token) const;
  /// The offset of the end of a token's line, if only comments come between.
  std::optional<size_t> lineEndAfter(size_t token) const;
  bool startsLine(size_t token) const;
  /// The indentation of the line that a token is on.
  llvm::StringRef indentOf(size_t token) const;

private:
  struct Entry {
    llvm::StringRef spelling;
    Lexeme::Kind kind;
    std::optional<uint32_t> parent;
    std::optional<uint32_t> partner;
  };

  void pairBrackets();
  llvm::StringRef lineBefore(size_t token) const;

  llvm::StringRef text;
  std::vector<Entry> tokens;
  std::vector<llvm::StringRef> commentSpellings;
};

} // namespace indexlint::frontend
