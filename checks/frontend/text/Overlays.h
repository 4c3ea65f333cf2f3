#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// Texts that are read in place of files, which need not exist. Cheap to copy.
class Overlays {
public:
  using TextsByPath = std::map<std::string, std::string>;

  Overlays() : Overlays(TextsByPath()) {}
  explicit Overlays(const TextsByPath &given);

  /// By canonical path.
  const TextsByPath &all() const { return *texts; }
  bool empty() const { return texts->empty(); }

  /// Null if the file is to be read from disk.
  const std::string *textOf(llvm::StringRef path) const;
  /// The canonical paths of the overlays at any depth under a folder.
  std::vector<std::string> pathsUnder(llvm::StringRef folder) const;

  /// These three look at the disk as well.
  bool isFile(llvm::StringRef path) const;
  bool exists(llvm::StringRef path) const;
  /// Decoded, or empty if the file cannot be read.
  std::string readOrNothing(llvm::StringRef path) const;

private:
  std::shared_ptr<const TextsByPath> texts;
};

} // namespace indexlint::frontend
