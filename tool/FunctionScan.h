#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint {

/// The unqualified names that stand before a parameter list and a body, judged without
/// preprocessing or parsing the text.
llvm::StringSet<> scanDefinedFunctions(llvm::StringRef text);

} // namespace indexlint
