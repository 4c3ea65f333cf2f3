#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace indexlint::support {

/// The top of the Git work tree that holds `path`. That of the working folder comes first, so that
/// a submodule's files are named from the outer repository.
std::optional<std::string> workTreeOf(llvm::StringRef path);

/// The way from a canonical folder to a file, or the file's canonical path if it lies outside.
std::string pathFrom(llvm::StringRef root, llvm::StringRef file);

} // namespace indexlint::support
