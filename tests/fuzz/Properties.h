#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace indexlint {

/// What one of our parsers must do for any input.
struct FuzzTarget {
  /// Also the name of its folder of inputs under data/.
  llvm::StringLiteral name;
  /// The property that the input breaks, or an empty string.
  llvm::StringRef (*check)(llvm::StringRef input);
};

llvm::ArrayRef<FuzzTarget> fuzzTargets();

} // namespace indexlint
