#include "tool/engine/discover/Neighbours.h"

#include "checks/frontend/build/Repository.h"
#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

#include <array>
#include <cstdlib>
#include <memory>

namespace indexlint::engine {
namespace {

namespace path = llvm::sys::path;

// Around one file.
constexpr size_t kMostFolders = 1000;
constexpr size_t kMostSources = 1000;
/// The other parts of one program lie within so many steps: `../lib`, but not `../../other/src`.
constexpr size_t kCloseBy = 2;

std::string takeText(char *text) {
  const std::unique_ptr<char, decltype(&std::free)> owned(text, &std::free);
  return owned ? text : "";
}

bool hasOwnMain(const ScannedSource &source) {
  static const NameHash kMain = hashOfName("main");
  return source.scan.defines(kMain);
}

/// Kernels have names such as `add`, which any C++ file may mention in passing.
bool mayUseDeviceCode(const ScannedSource &source) {
  static const std::array kMarks{hashOfName("dim3"), hashOfName("__global__"),
                                 hashOfName("__device__"), hashOfName("cudaLaunchKernel")};
  return support::languageOfSource(source.path) == support::Language::Cuda ||
         source.scan.hasLaunch ||
         llvm::any_of(kMarks, [&](NameHash mark) { return source.scan.mentions(mark); });
}

} // namespace

WrittenName WrittenName::of(const std::string &linkName) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(linkName.c_str()))
    return {hashOfName(linkName), hashOfName(linkName)};
  const std::string name = takeText(demangler.getFunctionBaseName(nullptr, nullptr));
  const std::string scopes = takeText(demangler.getFunctionDeclContextName(nullptr, nullptr));
  // The outermost may be left to a macro or a `using`; the innermost seldom is.
  const llvm::StringRef untemplated = llvm::StringRef(scopes).split('<').first;
  const llvm::StringRef scope = untemplated.substr(untemplated.rfind(':') + 1);
  return {hashOfName(name), hashOfName(scope.empty() ? name : scope)};
}

std::vector<std::string> Neighbours::definersFor(llvm::StringRef file, bool hasMain,
                                                 WrittenName function) {
  std::vector<std::string> found;
  for (size_t distance = 0; found.empty() && ringAround(file, distance) != nullptr; ++distance)
    for (const ScannedSource *source : *ringAround(file, distance)) {
      if (!source->scan.defines(function.name) || !source->scan.mentions(function.scope) ||
          source->path == file || (hasMain && hasOwnMain(*source)))
        continue;
      if (path::stem(source->path) == path::stem(file))
        return {source->path};
      found.push_back(source->path);
    }
  return found;
}

std::vector<const ScannedSource *> Neighbours::usersOf(llvm::StringRef file, bool hasMain,
                                                       WrittenName function) {
  // A header or a macro may hold the definition.
  std::vector<std::string> expected;
  if (const FunctionScan &own = scanOf(file);
      own.defines(function.name) && own.mentions(function.scope))
    expected.push_back(file.str());
  const bool isQualified = function.scope != function.name;
  const bool isDeviceCode = scanOf(file).definesForDevice(function.name);
  std::vector<const ScannedSource *> users;
  for (size_t distance = 0;
       !(hasMain && distance > kCloseBy) && ringAround(file, distance) != nullptr; ++distance)
    for (const ScannedSource *source : *ringAround(file, distance))
      if (source->scan.uses(function.name) && source->path != file &&
          (!isDeviceCode || mayUseDeviceCode(*source)) && !(hasMain && hasOwnMain(*source)) &&
          (isQualified || !source->scan.defines(function.name)) &&
          definersFor(source->path, hasOwnMain(*source), function) == expected)
        users.push_back(source);
  return users;
}

std::vector<std::string> Neighbours::includersOf(llvm::StringRef file) {
  const NameHash name = hashOfName(path::filename(file));
  std::vector<std::string> found;
  for (size_t distance = 0; distance <= kCloseBy && ringAround(file, distance) != nullptr;
       ++distance)
    for (const ScannedSource *source : *ringAround(file, distance))
      if (source->scan.mentions(name) && source->path != file)
        found.push_back(source->path);
  return found;
}

const FunctionScan &Neighbours::scanOf(llvm::StringRef file) {
  static const FunctionScan kNothing;
  const std::vector<ScannedSource> &sources = index.folderAt(path::parent_path(file)).sources;
  const auto found = std::ranges::lower_bound(sources, file.str(), {}, &ScannedSource::path);
  return found != sources.end() && found->path == file ? found->scan : kNothing;
}

const Neighbours::Ring *Neighbours::ringAround(llvm::StringRef file, size_t distance) {
  const llvm::StringRef home = path::parent_path(file);
  const auto [entry, isNew] = ringsByFolder.try_emplace(home);
  Rings &rings = entry->second;
  if (isNew) {
    rings.root = support::isEmbedded(file) ? "" : frontend::Repository::rootOf(file);
    rings.nextFolders = {home.str()};
    rings.seenFolders.insert(home);
  }
  while (rings.found.size() <= distance && !rings.nextFolders.empty())
    addRing(rings);
  return distance < rings.found.size() ? &rings.found[distance] : nullptr;
}

void Neighbours::addRing(Rings &rings) {
  // A loose file has only its own folder.
  const auto visit = [&](llvm::StringRef next) {
    if (!rings.root.empty() && rings.seenFolders.size() < kMostFolders &&
        rings.seenFolders.insert(next).second)
      rings.nextFolders.push_back(next.str());
  };
  Ring &ring = rings.found.emplace_back();
  for (const std::string &folder : std::exchange(rings.nextFolders, {})) {
    if (rings.sourceCount >= kMostSources)
      break;
    const SourceIndex::Folder &contents = index.folderAt(folder);
    for (const ScannedSource &source : contents.sources)
      ring.push_back(&source);
    rings.sourceCount += contents.sources.size();
    if (folder != rings.root)
      visit(path::parent_path(folder));
    llvm::for_each(contents.subfolders, visit);
  }
}

} // namespace indexlint::engine
