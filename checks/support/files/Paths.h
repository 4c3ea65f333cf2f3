#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace indexlint::support {

/// `path` as seen from `folder`; as it is if it is absolute or `folder` is empty.
std::string joinPath(llvm::StringRef folder, llvm::StringRef path);

/// Absolute, with no "." or "..", and with links resolved if it exists.
std::string canonicalPath(llvm::StringRef path);

/// Canonical but for its last component: a link belongs to the folder that it stands in.
std::string locatedPath(llvm::StringRef path);

/// The way from the working folder to a canonical path.
std::string relativePath(llvm::StringRef path);

/// Whether `path` is `folder` or lies below it; both are canonical.
bool isWithin(llvm::StringRef path, llvm::StringRef folder);

/// The folders that hold a canonical path, nearest first, ending with `top` or else the root.
std::vector<std::string> foldersAbove(llvm::StringRef path, llvm::StringRef top = "");

/// How many leading components two paths share.
size_t sharedDepth(llvm::StringRef first, llvm::StringRef second);

/// The paths of a folder's entries, sorted; none if it cannot be read.
std::vector<std::string> listFolder(llvm::StringRef folder);

} // namespace indexlint::support
