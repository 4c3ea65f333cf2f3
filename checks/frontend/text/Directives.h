#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <vector>

namespace indexlint::frontend {

struct Directive {
  /// Such as "include" or "ifdef".
  llvm::StringRef name;
  /// The rest of the line, without a comment at its end.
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

/// What its `#include`s name, whatever conditions they are under; empty for a macro. This is much
/// quicker, since Clang's dependency scanner skips the code.
std::vector<llvm::StringRef> includedNames(llvm::StringRef text);

} // namespace indexlint::frontend
