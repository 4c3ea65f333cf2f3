#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// Texts that are read in place of files, which need not exist. Cheap to copy.
class Overlays {
public:
  /// With no text, the file is taken not to exist. The path of a link stands for that link alone.
  /// That of an embedded file must be canonical.
  using TextsByPath = std::map<std::string, std::optional<std::string>>;

  Overlays() : Overlays(TextsByPath()) {}
  explicit Overlays(const TextsByPath &given);

  bool empty() const { return texts->empty() && embedded->empty(); }

  /// Null if the file is to be read from disk, or is hidden.
  const std::string *textOf(llvm::StringRef path) const;
  bool hides(llvm::StringRef path) const;
  /// Whether one of them may be a header that the source includes.
  bool mayHoldHeaderOf(llvm::StringRef source) const;
  /// The paths of the texts at any depth under a folder, which is canonical in them. Embedded files
  /// are seen only from their own folder.
  std::vector<std::string> pathsUnder(llvm::StringRef folder) const;

  /// These three look at the disk as well.
  bool isFile(llvm::StringRef path) const;
  bool exists(llvm::StringRef path) const;
  /// Decoded, or empty if the file cannot be read.
  std::string readOrNothing(llvm::StringRef path) const;

private:
  /// Null where a quick look rules out that the path leads to any of them.
  const TextsByPath *textsNear(llvm::StringRef path) const;
  const std::optional<std::string> *entryOf(llvm::StringRef path) const;

  std::shared_ptr<const TextsByPath> texts;
  /// Apart, so that hundreds of them cost other lookups nothing.
  std::shared_ptr<const TextsByPath> embedded;
  /// Every part of the paths of `texts`.
  std::shared_ptr<const llvm::StringSet<>> components;
  /// For each path that was asked about, whether it is a link.
  std::shared_ptr<llvm::StringMap<bool>> links = std::make_shared<llvm::StringMap<bool>>();
};

} // namespace indexlint::frontend
