#include "tool/engine/sources/Folders.h"

#include "checks/support/files/FileKinds.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace indexlint::engine {
namespace {

namespace fs = llvm::sys::fs;

bool isGenerated(llvm::StringRef folder) {
  const llvm::StringRef name = llvm::sys::path::filename(folder);
  const auto holds = [&](llvm::StringRef entry) { return fs::exists(folder + "/" + entry); };
  return name == "CMakeFiles" || name == "node_modules" || name == "site-packages" ||
         holds("pyvenv.cfg") || holds("conda-meta") ||
         (holds("CMakeCache.txt") && !holds("CMakeLists.txt"));
}

} // namespace

llvm::ErrorOr<Listing> listSources(llvm::StringRef folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const llvm::StringRef path = llvm::sys::path::remove_leading_dotslash(entry->path());
    if (llvm::sys::path::filename(path).starts_with("."))
      continue;
    if (entry->type() == fs::file_type::directory_file) {
      if (!isGenerated(path))
        listing.folders.emplace_back(path);
    } else if (support::languageOfSource(path) || support::isHeader(path)) {
      listing.files.emplace_back(path);
    } else if (support::isHost(path)) {
      listing.hosts.emplace_back(path);
    }
  }
  if (error)
    return error;
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.folders);
  std::ranges::sort(listing.hosts);
  return listing;
}

} // namespace indexlint::engine
