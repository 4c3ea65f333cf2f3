#include "tool/engine/sources/Inputs.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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
                                       FilePredicate isBuiltAsCuda,
                                       const frontend::Overlays &overlays) {
  Inputs inputs;
  for (const std::string &path : paths) {
    if (fs::is_directory(path))
      inputs.addFolder(path, isBuiltAsCuda, overlays);
    else if (llvm::Error error = inputs.addFile(path, overlays))
      return llvm::createStringError("cannot check '" + path +
                                     "': " + llvm::toString(std::move(error)));
  }
  if (inputs.sortedFiles.empty() && inputs.unreadableEntries.empty() && inputs.hostTexts.empty())
    return llvm::createStringError("no .cu or .cuh file in '" + paths.front() + "'" +
                                   (paths.size() > 1 ? " or the other folders" : "") +
                                   ", and no CUDA in a Python file or a notebook");
  std::ranges::sort(inputs.sortedFiles);
  return inputs;
}

llvm::Error Inputs::addFile(llvm::StringRef path, const frontend::Overlays &overlays) {
  fs::file_status status;
  const std::error_code error = fs::status(path, status);
  if (error && overlays.textOf(path) == nullptr)
    return llvm::errorCodeToError(error);
  if (!error && !fs::is_regular_file(status))
    return llvm::createStringError("it is not a regular file");
  if (!support::languageOfSource(path) && !support::isHeader(path) && !support::isHost(path))
    return llvm::createStringError("its extension is not one of CUDA, C++ or C, nor .py or .ipynb");
  if (!(error ? namesOfAbsentFiles.try_emplace(support::canonicalPath(path), path).second
              : names.try_emplace(status.getUniqueID(), path).second))
    return llvm::Error::success();
  if (support::isHost(path))
    addHost(path.str(), /*isNamed=*/true, overlays);
  else
    sortedFiles.emplace_back(path);
  return llvm::Error::success();
}

void Inputs::addHost(const std::string &path, bool isNamed, const frontend::Overlays &overlays) {
  const std::string *given = overlays.textOf(path);
  llvm::Expected<std::string> text =
      given != nullptr ? support::decodeSource(*given) : support::readSource(path);
  if (!text) {
    const std::string reason = toString(text.takeError());
    const auto bytes = fs::is_regular_file(path) ? llvm::MemoryBuffer::getFile(path) : nullptr;
    const llvm::StringRef saved = bytes && *bytes ? (*bytes)->getBuffer() : "";
    // A hook names every notebook, and pictures can make one huge.
    if (embedded::mayHoldCuda({path, saved}) ||
        (isNamed && saved.size() <= support::kMaxSourceMebibytes << 20))
      unreadableEntries.push_back({{.file = path}, reason});
    else if (isNamed)
      hostTexts[path] = {"", isNamed};
  } else if (fs::UniqueID identity;
             isNamed || (embedded::mayHoldCuda({path, *text}) && !fs::getUniqueID(path, identity) &&
                         names.try_emplace(identity, path).second)) {
    hostTexts[path] = {std::move(*text), isNamed};
  }
}

void Inputs::extractCuda(const std::string &cacheFolder) {
  std::map<std::string, std::string> texts;
  for (auto &[name, host] : hostTexts)
    texts[name] = std::move(host.text);
  extracted = std::make_shared<embedded::Hosts>(std::move(texts), cacheFolder);
  for (const embedded::Hosts::Host &host : llvm::make_second_range(extracted->all())) {
    const auto &[modules, skipped, cells, failure] = host.extraction;
    const bool isNamed = hostTexts[host.name].isNamed;
    // A project of .cu files does not fail for want of Python, or for a script that it cannot read.
    if (failure && isNamed)
      unreadableEntries.push_back(host.remarkOn(*failure));
    else if (failure)
      skippedByHost[host.name].push_back(host.remarkOn(*failure));
    else if (isNamed || !modules.empty())
      skippedByHost[host.name];
    for (const embedded::Obstacle &obstacle : skipped)
      skippedByHost[host.name].push_back(host.remarkOn(obstacle));
    for (const embedded::Module &module : modules)
      sortedFiles.push_back(host.name + embedded::Hosts::Host::folderOf(module) +
                            module.files.front().name);
  }
  hostTexts.clear();
  std::ranges::sort(sortedFiles);
}

void Inputs::addFolder(llvm::StringRef folder, FilePredicate isBuiltAsCuda,
                       const frontend::Overlays &overlays) {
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
  for (const std::string &host : listing->hosts)
    addHost(host, /*isNamed=*/false, overlays);
  for (const std::string &inner : listing->folders)
    addFolder(inner, isBuiltAsCuda, overlays);
}

bool Inputs::contains(const std::string &file) const {
  return std::ranges::binary_search(sortedFiles, file);
}

size_t Inputs::remove(FilePredicate isUnwanted) {
  const auto hasUnwantedKey = [&](const auto &entry) { return isUnwanted(entry.first); };
  return std::erase_if(sortedFiles, isUnwanted) + std::erase_if(hostTexts, hasUnwantedKey) +
         std::erase_if(skippedByHost, hasUnwantedKey) +
         std::erase_if(unreadableEntries,
                       [&](const Remark &entry) { return isUnwanted(entry.place.file); });
}

void Inputs::leaveOut(const std::set<std::string> &files) {
  leftOut = files;
  llvm::erase_if(sortedFiles, [&](const std::string &file) { return isLeftOut(file); });
}

Inputs Inputs::with(const std::set<std::string> &files) const {
  Inputs other;
  other.names = names;
  other.namesOfAbsentFiles = namesOfAbsentFiles;
  other.extracted = extracted;
  other.sortedFiles.assign(files.begin(), files.end());
  for (const std::string &file : files)
    if (!fs::exists(file))
      other.namesOfAbsentFiles[support::canonicalPath(file)] = file;
  return other;
}

std::string Inputs::nameOf(llvm::StringRef path) const {
  if (const llvm::StringRef host = support::hostOf(path); host.size() < path.size())
    return nameOf(host) + llvm::StringRef(support::canonicalPath(path))
                              .substr(support::canonicalPath(host).size())
                              .str();
  fs::UniqueID identity;
  if (fs::getUniqueID(path, identity)) {
    const auto named = namesOfAbsentFiles.find(support::canonicalPath(path));
    return named != namesOfAbsentFiles.end() ? named->second : path.str();
  }
  const auto named = names.find(identity);
  if (named != names.end())
    return named->second;
  if (fs::is_symlink_file(path))
    return nameOfRealPath(support::canonicalPath(path));
  // Hundreds of headers lie in a few folders, and to resolve a path takes a call for each part.
  const auto [folder, isNew] = folderNames.try_emplace(llvm::sys::path::parent_path(path));
  if (isNew)
    folder->second =
        nameOfRealPath(support::canonicalPath(folder->first().empty() ? "." : folder->first()));
  return support::joinPath(folder->second == "." ? "" : folder->second,
                           llvm::sys::path::filename(path));
}

} // namespace indexlint::engine
