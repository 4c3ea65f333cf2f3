#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <vector>

// What can be told about source text without preprocessing it.

namespace indexlint {

/// The comment, literal, word or single other character that starts at an offset within `text`.
llvm::StringRef pieceAt(llvm::StringRef text, size_t at);

bool isComment(llvm::StringRef piece);

struct Directive {
  /// Such as "include" or "ifdef".
  llvm::StringRef name;
  /// The rest of the line, up to any comment.
  llvm::StringRef argument;
  /// The offset at which the argument ends.
  size_t end = 0;
  /// Whether only comments and directives come before it.
  bool isLeading = false;

  /// For an `#include`, the name between the quotes or angle brackets; otherwise empty.
  llvm::StringRef includedName() const;
};

/// The preprocessor directives of a text, whatever conditions they are under.
std::vector<Directive> scanDirectives(llvm::StringRef text);

} // namespace indexlint
