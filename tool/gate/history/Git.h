#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>

// Asks the `git` program, through commands that write neither the work tree nor the index.

namespace indexlint::gate {

/// The commit at which the work tree's HEAD left `revision`, which may be any text.
llvm::Expected<std::string> findBaseCommit(llvm::StringRef workTree, llvm::StringRef revision);

/// By canonical path, the decoded text that each file had; nothing for a file that is new.
using OldTexts = std::map<std::string, std::optional<std::string>>;

/// The wanted files that differ between a commit and the disk, in submodules too. Files that Git
/// ignores count as unchanged.
llvm::Expected<OldTexts> readChangedFiles(llvm::StringRef workTree, llvm::StringRef commit,
                                          llvm::function_ref<bool(llvm::StringRef)> isWanted);

} // namespace indexlint::gate
