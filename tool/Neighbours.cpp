#include "tool/Neighbours.h"

#include "checks/frontend/Compilation.h"
#include "checks/frontend/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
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

std::string realPathOf(llvm::StringRef file) {
  llvm::SmallString<256> real;
  return fs::real_path(file, real) ? file.str() : std::string(real);
}

/// Empty if the folder is in no repository.
llvm::StringRef repositoryOf(llvm::StringRef folder) {
  while (!folder.empty() && !fs::exists(folder + "/.git"))
    folder = path::parent_path(folder);
  return folder;
}

std::string unqualifiedName(const std::string &linkName) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(linkName.c_str()))
    return linkName;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return name ? name.get() : linkName;
}

} // namespace

std::optional<std::string> Neighbours::findIncluder(llvm::StringRef header) {
  const Ring includers = nearest(realPathOf(header), [&](llvm::StringRef source) {
    return languageOfSource(source) == Language::Cuda &&
           scanOf(source).includes.contains(path::filename(header));
  });
  return includers.empty() ? std::nullopt : std::optional(includers.front());
}

std::vector<std::string> Neighbours::findDefiners(const Outline &user,
                                                  llvm::ArrayRef<std::string> linkNames) {
  const std::string file = realPathOf(user.file);
  std::vector<std::string> definers;
  for (const std::string &linkName : linkNames) {
    const std::string name = unqualifiedName(linkName);
    const Ring found = nearest(file, [&](llvm::StringRef source) {
      const llvm::StringSet<> &functions = scanOf(source).functions;
      const bool isAnotherProgram = user.hasMain && functions.contains("main");
      return functions.contains(name) && !isAnotherProgram;
    });
    if (found.size() == 1 && !llvm::is_contained(definers, found.front()))
      definers.push_back(found.front());
    if (definers.size() == kMostDefiners)
      break;
  }
  return definers;
}

Neighbours::Ring Neighbours::nearest(llvm::StringRef file,
                                     llvm::function_ref<bool(llvm::StringRef)> matches) {
  for (const Ring &ring : ringsAround(file)) {
    Ring found;
    for (const std::string &source : ring) {
      if (source == file || !matches(source))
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

const std::vector<Neighbours::Ring> &Neighbours::ringsAround(llvm::StringRef file) {
  const llvm::StringRef home = path::parent_path(file);
  const auto [entry, isNew] = ringsByFolder.try_emplace(home);
  std::vector<Ring> &rings = entry->second;
  if (!isNew)
    return rings;

  // Each ring is one more step up or down the tree. Outside a repository nothing says where the
  // project ends, so only the file's own folder counts.
  const llvm::StringRef root = repositoryOf(home);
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

const Listing &Neighbours::listingOf(llvm::StringRef folder) {
  const auto [entry, isNew] = listings.try_emplace(folder);
  if (isNew)
    if (llvm::ErrorOr<Listing> listing = listSources(folder))
      entry->second = std::move(*listing);
  return entry->second;
}

const TextScan &Neighbours::scanOf(llvm::StringRef file) {
  const auto [entry, isNew] = scans.try_emplace(file);
  if (fs::file_status status; isNew && !fs::status(file, status) && fs::is_regular_file(status) &&
                              status.getSize() <= kLargestSourceBytes)
    entry->second = scanText(llvm::expectedToOptional(readSource(file)).value_or(""));
  return entry->second;
}

} // namespace indexlint
