#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::config {

/// A pattern for files and folders, as in .gitignore but without `!`.
class PathPattern {
public:
  static llvm::Expected<PathPattern> create(llvm::StringRef pattern);

  /// Whether it names a relative path, or a folder on the way there. A folder's path ends in '/'.
  bool matches(llvm::StringRef path) const;

private:
  /// Absent for `**`, which stands for any number of components.
  using Component = std::optional<llvm::GlobPattern>;

  /// The globs point into it.
  std::shared_ptr<const std::string> spelling;
  std::vector<Component> components;
  bool needsFolder = false;
};

} // namespace indexlint::config
