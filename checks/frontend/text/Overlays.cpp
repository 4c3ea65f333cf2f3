#include "checks/frontend/text/Overlays.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::frontend {

Overlays::Overlays(const TextsByPath &given) {
  TextsByPath files;
  TextsByPath others;
  for (const auto &[path, text] : given)
    (support::isEmbedded(path) ? others[path] : files[support::locatedPath(path)]) = text;
  llvm::StringSet<> names{".", ".."};
  for (const llvm::StringRef path : llvm::make_first_range(files))
    names.insert(llvm::sys::path::begin(path), llvm::sys::path::end(path));
  components = std::make_shared<const llvm::StringSet<>>(std::move(names));
  texts = std::make_shared<const TextsByPath>(std::move(files));
  embedded = std::make_shared<const TextsByPath>(std::move(others));
}

const Overlays::TextsByPath *Overlays::textsNear(llvm::StringRef path) const {
  if (support::isEmbedded(path))
    return embedded.get();
  if (texts->empty())
    return nullptr;
  if (components->contains(llvm::sys::path::filename(path)))
    return texts.get();
  const auto [known, isNew] = links->try_emplace(path);
  if (isNew)
    known->second = llvm::sys::fs::is_symlink_file(path);
  return known->second ? texts.get() : nullptr;
}

const std::optional<std::string> *Overlays::entryOf(llvm::StringRef path) const {
  const TextsByPath *own = textsNear(path);
  if (own == nullptr)
    return nullptr;
  auto found = own->find(support::locatedPath(path));
  if (found == own->end() && llvm::sys::fs::is_symlink_file(path))
    found = own->find(support::canonicalPath(path));
  return found == own->end() ? nullptr : &found->second;
}

const std::string *Overlays::textOf(llvm::StringRef path) const {
  const std::optional<std::string> *entry = entryOf(path);
  return entry != nullptr && *entry ? &**entry : nullptr;
}

bool Overlays::hides(llvm::StringRef path) const {
  const std::optional<std::string> *entry = entryOf(path);
  return entry != nullptr && !*entry;
}

bool Overlays::mayHoldHeaderOf(llvm::StringRef source) const {
  const auto mayBeHeader = [](llvm::StringRef path) {
    return !support::languageOfSource(path) && !support::isHost(path);
  };
  return support::isEmbedded(source) || llvm::any_of(llvm::make_first_range(*texts), mayBeHeader);
}

std::vector<std::string> Overlays::pathsUnder(llvm::StringRef folder) const {
  std::vector<std::string> paths;
  const TextsByPath *own = textsNear(folder);
  if (own == nullptr)
    return paths;
  const std::string prefix = llvm::StringRef(support::canonicalPath(folder)).rtrim('/').str() + "/";
  for (auto at = own->lower_bound(prefix); at != own->end() && at->first.starts_with(prefix); ++at)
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
