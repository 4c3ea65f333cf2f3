#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <set>
#include <string>

// Asks the `git` program, through commands that write neither the work tree nor the index.

namespace indexlint::gate {

/// The commit at which the work tree's HEAD left `revision`, which may be any text.
llvm::Expected<std::string> findBaseCommit(llvm::StringRef workTree, llvm::StringRef revision);

/// The decoded text that each file or link had; nothing for one that is new.
using OldTexts = std::map<std::string, std::optional<std::string>>;

/// The sources, headers and `filesRead` (canonical) that differ between a commit and the disk, in
/// submodules too. Files that Git ignores count as unchanged.
llvm::Expected<OldTexts> readChangedFiles(llvm::StringRef workTree, llvm::StringRef commit,
                                          const std::set<std::string> &filesRead);

} // namespace indexlint::gate
