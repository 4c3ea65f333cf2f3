#include "tool/engine/sources/Reach.h"

#include "checks/frontend/build/Repository.h"
#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/Overlays.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <utility>

namespace indexlint::engine {
namespace {

/// What an `#include` of a macro names: any file at all.
constexpr llvm::StringLiteral kAnyFile = "*";

std::string fileNameOf(llvm::StringRef path) {
  return llvm::sys::path::filename(path, llvm::sys::path::Style::windows).lower();
}

NameHash hashOfFileName(llvm::StringRef path) { return hashOfName(fileNameOf(path)); }

std::set<std::string>
closure(const std::set<std::string> &start,
        llvm::function_ref<std::vector<std::string>(const std::string &)> next) {
  std::set<std::string> reached;
  std::vector<std::string> pending(start.begin(), start.end());
  while (!pending.empty()) {
    const auto [file, isNew] = reached.insert(pending.back());
    pending.pop_back();
    if (isNew)
      llvm::append_range(pending, next(*file));
  }
  return reached;
}

template <typename Map> auto listAt(const Map &lists, const typename Map::key_type &key) {
  const auto found = lists.find(key);
  return found == lists.end() ? typename Map::mapped_type() : found->second;
}

/// The names by which a file can be used, and by which it uses others.
struct Names {
  std::vector<NameHash> offered;
  std::vector<NameHash> used;
};

Names namesIn(llvm::StringRef file) {
  const std::string text = frontend::Overlays().readOrNothing(file);
  const FunctionScan scan = scanFunctions(text);
  Names names{scan.definedForDevice, scan.mentioned};
  names.offered.push_back(hashOfFileName(file));
  // Many files have a kernel of their own called `kernel`.
  llvm::erase_if(names.used, [&](NameHash name) { return scan.defines(name); });
  for (const llvm::StringRef name : frontend::includedNames(text))
    names.used.push_back(name.empty() ? hashOfName(kAnyFile) : hashOfFileName(name));
  return names;
}

void addSourcesBelow(llvm::StringRef folder, std::set<std::string> &files) {
  if (const llvm::ErrorOr<Listing> listing = listSources(folder)) {
    files.insert(listing->files.begin(), listing->files.end());
    for (const std::string &inner : listing->folders)
      addSourcesBelow(inner, files);
  }
}

/// The inputs and the other sources of their repositories, canonical.
std::set<std::string> sourcesAround(const Inputs &inputs) {
  std::set<std::string> files;
  std::set<std::string> roots;
  for (const std::string &input : inputs.files())
    roots.insert(frontend::Repository::rootOf(*files.insert(support::canonicalPath(input)).first));
  for (const std::string &root : roots)
    if (!root.empty())
      addSourcesBelow(root, files);
  return files;
}

} // namespace

IncludeGraph::IncludeGraph(const Inputs &inputs, const std::set<std::string> &folders) {
  llvm::StringSet<> tried;
  sources = closure(sourcesAround(inputs), [&](const std::string &file) {
    std::vector<std::string> &names = namesByIncluder[file];
    // Generated files and those with other endings are found only by their includes.
    std::vector<std::string> found;
    const auto look = [&](llvm::StringRef folder, llvm::StringRef name) {
      if (const std::string path = support::joinPath(folder, name);
          tried.insert(path).second && llvm::sys::fs::is_regular_file(path))
        found.push_back(support::canonicalPath(path));
    };
    const std::string text = frontend::Overlays().readOrNothing(file);
    for (const llvm::StringRef name : frontend::includedNames(text)) {
      names.push_back(name.empty() ? kAnyFile.str() : fileNameOf(name));
      look(llvm::sys::path::parent_path(file), name);
      for (const std::string &folder : folders)
        look(folder, name);
    }
    if (llvm::sys::fs::is_symlink_file(file))
      names.push_back(fileNameOf(support::canonicalPath(file)));
    for (const std::string &name : names)
      includersByName[name].push_back(file);
    return found;
  });
}

std::set<std::string> IncludeGraph::includedNames() const {
  const auto names = llvm::make_first_range(includersByName);
  return {names.begin(), names.end()};
}

bool IncludeGraph::isIncluded(llvm::StringRef file) const {
  return includersByName.contains(fileNameOf(file));
}

std::set<std::string> IncludeGraph::withIncluders(std::set<std::string> start) const {
  for (std::string &file : listAt(includersByName, kAnyFile.str()))
    start.insert(std::move(file));
  return closure(
      start, [&](const std::string &file) { return listAt(includersByName, fileNameOf(file)); });
}

std::set<std::string> IncludeGraph::withIncluded(const std::set<std::string> &start) const {
  Lists filesByName;
  for (const std::string &file : sources)
    filesByName[fileNameOf(file)].push_back(file);
  return closure(start, [&](const std::string &file) {
    std::vector<std::string> included;
    for (const std::string &name : listAt(namesByIncluder, file))
      llvm::append_range(included, listAt(filesByName, name));
    return included;
  });
}

std::set<std::string> inputsReaching(const SharedCode &code, const Inputs &inputs) {
  if (code.files.empty())
    return {};
  const std::set<std::string> sources = sourcesAround(inputs);
  std::set<std::string> start;
  for (const std::string &file : code.files)
    // The way to a file elsewhere may lead through others that are out of sight.
    if (!sources.contains(*start.insert(support::canonicalPath(file)).first))
      return {inputs.files().begin(), inputs.files().end()};

  std::map<std::string, std::vector<NameHash>> offeredBy;
  std::map<NameHash, std::vector<std::string>> usersOf;
  for (const std::string &file : sources) {
    Names names = namesIn(file);
    for (const NameHash name : names.used)
      usersOf[name].push_back(file);
    offeredBy[file] = std::move(names.offered);
  }
  const auto takeUsers = [&](const auto &names) {
    std::vector<std::string> users;
    for (const NameHash name : names)
      llvm::append_range(users, std::exchange(usersOf[name], {}));
    return users;
  };
  for (std::string &user : llvm::concat<std::string>(takeUsers(std::array{hashOfName(kAnyFile)}),
                                                     takeUsers(code.functions)))
    start.insert(std::move(user));
  const std::set<std::string> reached =
      closure(start, [&](const std::string &file) { return takeUsers(offeredBy[file]); });

  std::set<std::string> found;
  for (const std::string &input : inputs.files())
    if (reached.contains(support::canonicalPath(input)))
      found.insert(input);
  return found;
}

} // namespace indexlint::engine
