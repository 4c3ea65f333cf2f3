#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <vector>

namespace indexlint::frontend {

/// A token of source text as it is written, before any preprocessing.
struct Lexeme {
  enum class Kind : uint8_t { Name, Literal, Punctuation, Comment };

  llvm::StringRef spelling;
  Kind kind = Kind::Punctuation;
  /// Whether it is the `#` of a directive, and whether it is anywhere in one.
  bool startsDirective = false;
  bool isInDirective = false;

  bool isComment() const { return kind == Kind::Comment; }
};

/// By Clang's lexer. Each character of an operator is a lexeme of its own, since only the parser
/// can tell what `>>` is.
std::vector<Lexeme> lex(llvm::StringRef text);

/// The same, without the comments.
std::vector<Lexeme> lexCode(llvm::StringRef text);

} // namespace indexlint::frontend
