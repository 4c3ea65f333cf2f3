#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// What can be told about source text without preprocessing it.

namespace indexlint {

/// Closes up launch brackets written with spaces, `<< <` and `>> >`, which nvcc accepts and Clang
/// does not. Everything else keeps its line and column. Nothing if there are none.
std::optional<std::string> closeUpLaunchBrackets(llvm::StringRef text);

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
