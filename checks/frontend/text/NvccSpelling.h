#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace indexlint::frontend {

/// Rewrites what nvcc accepts and Clang does not: launch brackets with spaces in them, `%laneid`
/// and missing commas in inline assembly, odd uses of `#pragma unroll`, `__device__ __shared__`,
/// `auto size = blockDim;`, braced lists in a launch and tests of `__NVCC__`. Everything keeps its
/// line, and its column unless a braced list has no blank before it. Nothing if there is no change.
std::optional<std::string> respellForClang(llvm::StringRef text);

} // namespace indexlint::frontend
