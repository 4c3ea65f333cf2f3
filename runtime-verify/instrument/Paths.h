#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <string>

namespace indexlint {

/// The one spelling in which paths are compared. `folder` is relative to the working folder.
inline std::string absolutePath(llvm::StringRef file, llvm::StringRef folder = "") {
  llvm::SmallString<256> path(llvm::sys::path::is_absolute(file) ? "" : folder);
  llvm::sys::path::append(path, file);
  if (llvm::sys::fs::make_absolute(path))
    return file.str();
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

} // namespace indexlint
