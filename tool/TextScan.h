#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint {

/// What a source file seems to hold, judged without preprocessing or parsing it.
struct TextScan {
  /// The unqualified names that stand before a parameter list and a body.
  llvm::StringSet<> functions;
  /// The file names, without folders, in its `#include` lines.
  llvm::StringSet<> includes;
};

TextScan scanText(llvm::StringRef text);

} // namespace indexlint
