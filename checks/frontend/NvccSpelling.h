#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace indexlint {

/// Rewrites what nvcc accepts and Clang does not: launch brackets with spaces in them, `%laneid`
/// and missing commas in inline assembly, and `#pragma unroll` in the wrong place or with an odd
/// count. Everything keeps its line and column. Nothing if there is nothing to rewrite.
std::optional<std::string> respellForClang(llvm::StringRef text);

} // namespace indexlint
