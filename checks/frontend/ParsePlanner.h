#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/precompile/Opening.h"
#include "checks/support/bytes/Digest.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace indexlint::frontend {

/// Looks at the files of one run together, before any is parsed.
class ParsePlanner {
public:
  /// Of all that decides how a file parses, other than its `Dependencies`.
  support::Digest fingerprintOf(const Compilation &compilation);

  /// Sets `sharedIncludeCounts`, counting the files of earlier calls as well.
  void findSharedIncludes(llvm::ArrayRef<Compilation *> compilations);

private:
  /// The files that have the same flags.
  struct Group {
    support::Digest fingerprint{};
    HeaderFolders folders;
    std::optional<OpeningScanner> scanner;
  };

  Group &groupOf(const Compilation &compilation);
  /// For each length, a name for the first that many includes of the file's opening.
  std::vector<support::Digest> beginningsOf(const Compilation &compilation);

  std::map<support::Digest, Group> groups;
  std::map<std::string, std::shared_ptr<Repository>> repositories;
  std::map<support::Digest, size_t> filesByBeginning;
};

} // namespace indexlint::frontend
