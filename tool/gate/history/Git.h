#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// Asks the `git` program, through commands that write neither the work tree nor the index.

namespace indexlint::gate {

/// The commit at which the work tree's HEAD left `revision`, which may be any text. During a merge
/// the commit to be made stands for HEAD, and what it adds to HEAD is what neither parent has.
llvm::Expected<std::vector<std::string>> findBaseCommits(llvm::StringRef workTree,
                                                         llvm::StringRef revision);

/// The decoded text that each file or link had; nothing for one that is new.
using OldTexts = std::map<std::string, std::optional<std::string>>;

/// The files that differ between a commit and the disk, in submodules too: the sources, headers,
/// hosts and `filesRead` (canonical), and those that an old text or one of `missingIncludes` may
/// name. Files that Git ignores count as unchanged.
llvm::Expected<OldTexts> readChangedFiles(llvm::StringRef workTree, llvm::StringRef commit,
                                          const std::set<std::string> &filesRead,
                                          const std::set<std::string> &missingIncludes);

} // namespace indexlint::gate
