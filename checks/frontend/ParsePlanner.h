#pragma once

#include "checks/frontend/Compilation.h"
#include "checks/frontend/Digest.h"
#include "checks/frontend/Opening.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace indexlint {

/// Looks at the files of one run together, before any is parsed.
class ParsePlanner {
public:
  /// Of all that decides how a file parses, other than its `Dependencies`.
  Digest fingerprintOf(const Compilation &compilation);

  /// Sets `sharedIncludeCounts`, counting the files of earlier calls as well.
  void findSharedIncludes(llvm::ArrayRef<Compilation *> compilations);

private:
  /// The files that have the same flags.
  struct Group {
    Digest fingerprint{};
    HeaderFolders folders;
    std::optional<OpeningScanner> scanner;
  };

  Group &groupOf(const Compilation &compilation);
  /// For each length, a name for the first that many includes of the file's opening.
  std::vector<Digest> beginningsOf(const Compilation &compilation);

  std::map<Digest, Group> groups;
  std::map<std::string, std::shared_ptr<Repository>> repositories;
  std::map<Digest, size_t> filesByBeginning;
};

} // namespace indexlint
