#include "tool/DefinerSearch.h"

#include "checks/frontend/Compilation.h"
#include "checks/frontend/Paths.h"
#include "checks/frontend/Repository.h"
#include "checks/frontend/SourceText.h"
#include "tool/FunctionScan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <memory>

namespace indexlint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

// Around one file.
constexpr size_t kMostFolders = 1000;
constexpr size_t kMostSources = 1000;
constexpr size_t kMostDefiners = 8;
/// Larger files are generated tables or amalgamations.
constexpr uint64_t kLargestSourceBytes = 1 << 20;

std::string unqualifiedName(const std::string &linkName) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(linkName.c_str()))
    return linkName;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return name ? name.get() : linkName;
}

} // namespace

std::vector<std::string> DefinerSearch::findDefiners(const Outline &user,
                                                     llvm::ArrayRef<std::string> linkNames) {
  const std::string file = canonicalPath(user.file);
  std::vector<std::string> definers;
  for (const std::string &linkName : linkNames) {
    const Ring found = nearestDefiners(file, unqualifiedName(linkName), user.hasMain);
    if (found.size() == 1 && !llvm::is_contained(definers, found.front()))
      definers.push_back(found.front());
    if (definers.size() == kMostDefiners)
      break;
  }
  return definers;
}

DefinerSearch::Ring DefinerSearch::nearestDefiners(llvm::StringRef file, llvm::StringRef function,
                                                   bool hasMain) {
  for (const Ring &ring : ringsAround(file)) {
    Ring found;
    for (const std::string &source : ring) {
      const llvm::StringSet<> &defined = functionsOf(source);
      const bool isAnotherProgram = hasMain && defined.contains("main");
      if (source == file || isAnotherProgram || !defined.contains(function))
        continue;
      if (path::stem(source) == path::stem(file))
        return {source};
      found.push_back(source);
    }
    if (!found.empty())
      return found;
  }
  return {};
}

const std::vector<DefinerSearch::Ring> &DefinerSearch::ringsAround(llvm::StringRef file) {
  const llvm::StringRef home = path::parent_path(file);
  const auto [entry, isNew] = ringsByFolder.try_emplace(home);
  std::vector<Ring> &rings = entry->second;
  if (!isNew)
    return rings;

  // Each ring is one more step up or down the tree. A loose file has only its own folder.
  const std::string root = Repository::rootOf(file);
  llvm::StringSet<> seen{home};
  size_t sourceCount = 0;
  for (std::vector<llvm::StringRef> folders{home}; !folders.empty();) {
    Ring &ring = rings.emplace_back();
    for (const llvm::StringRef folder : std::exchange(folders, {})) {
      const Listing &listing = listingOf(folder);
      for (const std::string &source : listing.files)
        if (languageOfSource(source) && sourceCount++ < kMostSources)
          ring.push_back(source);
      const auto visit = [&](llvm::StringRef next) {
        if (!root.empty() && seen.size() < kMostFolders && seen.insert(next).second)
          folders.push_back(next);
      };
      if (folder != root)
        visit(path::parent_path(folder));
      llvm::for_each(listing.folders, visit);
    }
  }
  return rings;
}

const Listing &DefinerSearch::listingOf(llvm::StringRef folder) {
  const auto [entry, isNew] = listings.try_emplace(folder);
  if (isNew)
    if (llvm::ErrorOr<Listing> listing = listSources(folder))
      entry->second = std::move(*listing);
  return entry->second;
}

const llvm::StringSet<> &DefinerSearch::functionsOf(llvm::StringRef file) {
  const auto [entry, isNew] = functionsByFile.try_emplace(file);
  if (fs::file_status status; isNew && !fs::status(file, status) && fs::is_regular_file(status) &&
                              status.getSize() <= kLargestSourceBytes)
    entry->second = scanDefinedFunctions(llvm::expectedToOptional(readSource(file)).value_or(""));
  return entry->second;
}

} // namespace indexlint
