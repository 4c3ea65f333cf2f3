#include "tool/engine/sources/Reach.h"

#include "checks/frontend/build/Repository.h"
#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/Overlays.h"
#include "checks/support/files/Paths.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <map>
#include <utility>

namespace indexlint::engine {
namespace {

/// What an `#include` of a macro names: any file at all.
constexpr llvm::StringLiteral kAnyFile = "*";

NameHash hashOfFileName(llvm::StringRef path) {
  return hashOfName(llvm::sys::path::filename(path, llvm::sys::path::Style::windows));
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

std::set<std::string> inputsReaching(const SharedCode &code, const Inputs &inputs) {
  if (code.files.empty())
    return {};
  const std::set<std::string> sources = sourcesAround(inputs);
  std::vector<std::string> pending;
  for (const std::string &file : code.files) {
    pending.push_back(support::canonicalPath(file));
    // The way to a file elsewhere may lead through others that are out of sight.
    if (!sources.contains(pending.back()))
      return {inputs.files().begin(), inputs.files().end()};
  }

  std::map<llvm::StringRef, std::vector<NameHash>> offeredBy;
  std::map<NameHash, std::vector<llvm::StringRef>> usersOf;
  for (const std::string &file : sources) {
    Names names = namesIn(file);
    for (const NameHash name : names.used)
      usersOf[name].emplace_back(file);
    offeredBy[file] = std::move(names.offered);
  }
  const auto addUsers = [&](NameHash name) {
    for (const llvm::StringRef user : std::exchange(usersOf[name], {}))
      pending.push_back(user.str());
  };
  addUsers(hashOfName(kAnyFile));
  llvm::for_each(code.functions, addUsers);
  std::set<std::string> reached;
  while (!pending.empty()) {
    const auto [file, isNew] = reached.insert(pending.back());
    pending.pop_back();
    if (isNew)
      llvm::for_each(offeredBy[*file], addUsers);
  }

  std::set<std::string> found;
  for (const std::string &input : inputs.files())
    if (reached.contains(support::canonicalPath(input)))
      found.insert(input);
  return found;
}

} // namespace indexlint::engine
