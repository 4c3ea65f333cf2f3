#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorOr.h"

#include <string>
#include <vector>

namespace indexlint::engine {

/// Sorted paths, each starting with that of the listed folder.
struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  /// Python files and notebooks.
  std::vector<std::string> hosts;
};

/// What in a folder may be a project's own source. It leaves out hidden entries, links to folders,
/// CMake's build trees and installed packages.
llvm::ErrorOr<Listing> listSources(llvm::StringRef folder);

} // namespace indexlint::engine
