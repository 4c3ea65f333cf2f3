#include "tool/Inputs.h"

#include "checks/frontend/Compilation.h"
#include "checks/frontend/Paths.h"
#include "tool/Folders.h"

#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace indexlint {
namespace {

namespace fs = llvm::sys::fs;

bool isCuda(llvm::StringRef path) {
  return languageOfSource(path) == Language::Cuda || path.ends_with_insensitive(".cuh");
}

} // namespace

llvm::Expected<Inputs> Inputs::collect(llvm::ArrayRef<std::string> paths) {
  Inputs inputs;
  for (const std::string &path : paths) {
    if (fs::is_directory(path))
      inputs.addFolder(path);
    else if (llvm::Error error = inputs.addFile(path))
      return llvm::createStringError("cannot check '" + path +
                                     "': " + llvm::toString(std::move(error)));
  }
  if (inputs.sortedFiles.empty() && inputs.unreadableEntries.empty())
    return llvm::createStringError("no .cu or .cuh file in '" + paths.front() + "'" +
                                   (paths.size() > 1 ? " or the other folders" : ""));
  std::ranges::sort(inputs.sortedFiles);
  return inputs;
}

llvm::Error Inputs::addFile(llvm::StringRef path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return llvm::errorCodeToError(error);
  if (!fs::is_regular_file(status))
    return llvm::createStringError("it is not a regular file");
  if (!languageOfSource(path) && !isHeader(path))
    return llvm::createStringError("its extension is not one of CUDA, C++ or C");
  if (names.try_emplace(status.getUniqueID(), path).second)
    sortedFiles.emplace_back(path);
  return llvm::Error::success();
}

void Inputs::addFolder(llvm::StringRef folder) {
  const llvm::ErrorOr<Listing> listing = listSources(folder);
  if (!listing) {
    unreadableEntries.push_back({{.file = folder.str()}, listing.getError().message()});
    return;
  }
  for (const std::string &file : llvm::make_filter_range(listing->files, isCuda))
    if (llvm::Error error = addFile(file))
      unreadableEntries.push_back({{.file = file}, llvm::toString(std::move(error))});
  for (const std::string &inner : listing->folders)
    addFolder(inner);
}

std::string Inputs::nameOf(llvm::StringRef path) const {
  fs::UniqueID identity;
  if (fs::getUniqueID(path, identity))
    return path.str();
  if (const auto named = names.find(identity); named != names.end())
    return named->second;
  const std::string real = canonicalPath(path);
  return isWithin(real, canonicalPath(".")) ? relativePath(real) : real;
}

} // namespace indexlint
