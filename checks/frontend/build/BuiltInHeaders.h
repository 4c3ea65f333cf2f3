#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

// The headers inside the program: Clang's own, and those of the headers/ folder.

namespace indexlint::frontend {

/// Where they appear to be.
constexpr llvm::StringLiteral kBuiltInRoot = "/<built-in>";

/// Clang's wrapper of the toolkit appears under this name in the toolkit's folder.
constexpr llvm::StringLiteral kToolkitWrapper = "__indexlint_toolkit_wrapper.h";

constexpr llvm::StringLiteral kTorchStandIn = "__indexlint_torch.h";

/// The text at a path relative to `kBuiltInRoot`, followed in memory by a zero byte.
std::optional<llvm::StringRef> builtInHeader(llvm::StringRef path);

bool isBuiltInFolder(llvm::StringRef path);

} // namespace indexlint::frontend
