#include "checks/frontend/text/Overlays.h"

#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/Support/FileSystem.h"

namespace indexlint::frontend {

Overlays::Overlays(const TextsByPath &given) {
  TextsByPath canonical;
  for (const auto &[path, text] : given)
    canonical[support::canonicalPath(path)] = text;
  texts = std::make_shared<const TextsByPath>(std::move(canonical));
}

const std::string *Overlays::textOf(llvm::StringRef path) const {
  const auto found = empty() ? texts->end() : texts->find(support::canonicalPath(path));
  return found == texts->end() ? nullptr : &found->second;
}

std::vector<std::string> Overlays::pathsUnder(llvm::StringRef folder) const {
  std::vector<std::string> paths;
  if (empty())
    return paths;
  const std::string prefix = llvm::StringRef(support::canonicalPath(folder)).rtrim('/').str() + "/";
  for (auto at = texts->lower_bound(prefix); at != texts->end() && at->first.starts_with(prefix);
       ++at)
    paths.push_back(at->first);
  return paths;
}

bool Overlays::isFile(llvm::StringRef path) const {
  return llvm::sys::fs::is_regular_file(path) || textOf(path) != nullptr;
}

bool Overlays::exists(llvm::StringRef path) const {
  return llvm::sys::fs::exists(path) || textOf(path) != nullptr || !pathsUnder(path).empty();
}

std::string Overlays::readOrNothing(llvm::StringRef path) const {
  const std::string *text = textOf(path);
  return llvm::expectedToOptional(text != nullptr ? support::decodeSource(*text)
                                                  : support::readSource(path))
      .value_or("");
}

} // namespace indexlint::frontend
