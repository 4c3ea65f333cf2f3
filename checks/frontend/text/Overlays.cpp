#include "checks/frontend/text/Overlays.h"

#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/Support/FileSystem.h"

namespace indexlint::frontend {

Overlays::Overlays(const TextsByPath &given) {
  TextsByPath canonical;
  for (const auto &[path, text] : given)
    canonical[support::locatedPath(path)] = text;
  texts = std::make_shared<const TextsByPath>(std::move(canonical));
}

const std::optional<std::string> *Overlays::entryOf(llvm::StringRef path) const {
  if (empty())
    return nullptr;
  auto found = texts->find(support::locatedPath(path));
  if (found == texts->end() && llvm::sys::fs::is_symlink_file(path))
    found = texts->find(support::canonicalPath(path));
  return found == texts->end() ? nullptr : &found->second;
}

const std::string *Overlays::textOf(llvm::StringRef path) const {
  const std::optional<std::string> *entry = entryOf(path);
  return entry != nullptr && *entry ? &**entry : nullptr;
}

bool Overlays::hides(llvm::StringRef path) const {
  const std::optional<std::string> *entry = entryOf(path);
  return entry != nullptr && !*entry;
}

std::vector<std::string> Overlays::pathsUnder(llvm::StringRef folder) const {
  std::vector<std::string> paths;
  if (empty())
    return paths;
  const std::string prefix = llvm::StringRef(support::canonicalPath(folder)).rtrim('/').str() + "/";
  for (auto at = texts->lower_bound(prefix); at != texts->end() && at->first.starts_with(prefix);
       ++at)
    if (at->second)
      paths.push_back(at->first);
  return paths;
}

bool Overlays::isFile(llvm::StringRef path) const {
  return (llvm::sys::fs::is_regular_file(path) && !hides(path)) || textOf(path) != nullptr;
}

bool Overlays::exists(llvm::StringRef path) const {
  return (llvm::sys::fs::exists(path) && !hides(path)) || textOf(path) != nullptr ||
         !pathsUnder(path).empty();
}

std::string Overlays::readOrNothing(llvm::StringRef path) const {
  if (hides(path))
    return "";
  const std::string *text = textOf(path);
  return llvm::expectedToOptional(text != nullptr ? support::decodeSource(*text)
                                                  : support::readSource(path))
      .value_or("");
}

} // namespace indexlint::frontend
