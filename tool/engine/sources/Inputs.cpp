#include "tool/engine/sources/Inputs.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace indexlint::engine {

namespace fs = llvm::sys::fs;

bool isCudaFile(llvm::StringRef path) {
  return support::languageOfSource(path) == support::Language::Cuda ||
         path.ends_with_insensitive(".cuh");
}

std::string nameOfRealPath(const std::string &canonical) {
  return support::isWithin(canonical, support::canonicalPath("."))
             ? support::relativePath(canonical)
             : canonical;
}

llvm::Expected<Inputs> Inputs::collect(llvm::ArrayRef<std::string> paths,
                                       FilePredicate isBuiltAsCuda) {
  Inputs inputs;
  for (const std::string &path : paths) {
    if (fs::is_directory(path))
      inputs.addFolder(path, isBuiltAsCuda);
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
  if (!support::languageOfSource(path) && !support::isHeader(path))
    return llvm::createStringError("its extension is not one of CUDA, C++ or C");
  if (names.try_emplace(status.getUniqueID(), path).second)
    sortedFiles.emplace_back(path);
  return llvm::Error::success();
}

void Inputs::addFolder(llvm::StringRef folder, FilePredicate isBuiltAsCuda) {
  const llvm::ErrorOr<Listing> listing = listSources(folder);
  if (!listing) {
    unreadableEntries.push_back({{.file = folder.str()}, listing.getError().message()});
    return;
  }
  const auto isWanted = [&](llvm::StringRef file) {
    return isCudaFile(file) || (isBuiltAsCuda && !support::isHeader(file) && isBuiltAsCuda(file));
  };
  for (const std::string &file : llvm::make_filter_range(listing->files, isWanted))
    if (llvm::Error error = addFile(file))
      unreadableEntries.push_back({{.file = file}, llvm::toString(std::move(error))});
  for (const std::string &inner : listing->folders)
    addFolder(inner, isBuiltAsCuda);
}

bool Inputs::contains(const std::string &file) const {
  return std::ranges::binary_search(sortedFiles, file);
}

size_t Inputs::remove(FilePredicate isUnwanted) {
  return std::erase_if(sortedFiles, isUnwanted) +
         std::erase_if(unreadableEntries,
                       [&](const Remark &entry) { return isUnwanted(entry.place.file); });
}

Inputs Inputs::with(const std::set<std::string> &files) const {
  Inputs other;
  other.names = names;
  other.sortedFiles.assign(files.begin(), files.end());
  for (const std::string &file : files)
    if (!fs::exists(file))
      other.namesOfAbsentFiles[support::canonicalPath(file)] = file;
  return other;
}

std::string Inputs::nameOf(llvm::StringRef path) const {
  fs::UniqueID identity;
  if (fs::getUniqueID(path, identity)) {
    const auto named = namesOfAbsentFiles.find(support::canonicalPath(path));
    return named != namesOfAbsentFiles.end() ? named->second : path.str();
  }
  const auto named = names.find(identity);
  return named != names.end() ? named->second : nameOfRealPath(support::canonicalPath(path));
}

} // namespace indexlint::engine
