#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace indexlint::fixing {

/// The tokens from `first` to `last`, both included.
struct Span {
  size_t first = 0;
  size_t last = 0;

  bool contains(size_t token) const { return first <= token && token <= last; }
};

/// Source text as it is written, without its comments and directives. Each character of an operator
/// is a token of its own, since only the parser can tell what `>>` is.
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
    std::optional<uint32_t> parent;
    std::optional<uint32_t> partner;
  };

  void pairBrackets();
  llvm::StringRef lineBefore(size_t token) const;

  llvm::StringRef text;
  std::vector<Entry> tokens;
};

} // namespace indexlint::fixing
