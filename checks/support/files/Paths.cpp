#include "checks/support/files/Paths.h"

#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <filesystem>

namespace indexlint::support {

namespace fs = llvm::sys::fs;

std::string joinPath(llvm::StringRef folder, llvm::StringRef path) {
  if (folder.empty() || llvm::sys::path::is_absolute(path))
    return path.str();
  llvm::SmallString<256> joined(folder);
  llvm::sys::path::append(joined, path);
  return joined.str().str();
}

std::string canonicalPath(llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (!fs::real_path(path, result))
    return result.str().str();
  const llvm::StringRef host = hostOf(path);
  result = host.size() < path.size() ? canonicalPath(host) + path.substr(host.size()).str() : path;
  if (fs::make_absolute(result))
    return path.str();
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.str().str();
}

std::string locatedPath(llvm::StringRef path) {
  return joinPath(canonicalPath(llvm::sys::path::has_parent_path(path)
                                    ? llvm::sys::path::parent_path(path)
                                    : "."),
                  llvm::sys::path::filename(path));
}

std::string relativePath(llvm::StringRef path) {
  return std::filesystem::path(path.str()).lexically_proximate(canonicalPath(".")).string();
}

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with('/'));
}

std::vector<std::string> foldersAbove(llvm::StringRef path, llvm::StringRef top) {
  std::vector<std::string> folders;
  while (path != top && llvm::sys::path::has_parent_path(path)) {
    path = llvm::sys::path::parent_path(path);
    folders.push_back(path.str());
  }
  return folders;
}

size_t sharedDepth(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  const auto parting =
      std::mismatch(path::begin(first), path::end(first), path::begin(second), path::end(second));
  return std::distance(path::begin(first), parting.first);
}

std::vector<std::string> listFolder(llvm::StringRef folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

} // namespace indexlint::support
