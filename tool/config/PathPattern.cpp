#include "tool/config/PathPattern.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace indexlint::config {

llvm::Expected<PathPattern> PathPattern::create(llvm::StringRef pattern) {
  constexpr size_t kMostAlternatives = 1024;
  if (pattern.starts_with('!'))
    return llvm::createStringError("a pattern cannot be negated");
  PathPattern result;
  result.spelling = std::make_shared<const std::string>(pattern);
  result.needsFolder = pattern.ends_with('/');
  if (!pattern.rtrim('/').contains('/'))
    result.components.emplace_back();
  for (const llvm::StringRef component : llvm::split(*result.spelling, '/')) {
    if (component.empty() || component == ".")
      continue;
    if (component == "..")
      return llvm::createStringError("a pattern cannot lead out of its folder");
    Component &added = result.components.emplace_back();
    if (component != "**")
      if (llvm::Error error =
              llvm::GlobPattern::create(component, kMostAlternatives).moveInto(added))
        return error;
  }
  return result;
}

bool PathPattern::matches(llvm::StringRef path) const {
  llvm::SmallVector<llvm::StringRef> names;
  path.split(names, '/');
  // How many names the components so far can have used up.
  std::set<size_t> ends{0};
  for (const Component &component : components) {
    std::set<size_t> next;
    for (size_t at = 0; at < names.size() && !ends.empty(); ++at) {
      if (!component && at >= *ends.begin())
        next.insert(at);
      else if (component && ends.contains(at) && !names[at].empty() && component->match(names[at]))
        next.insert(at + 1);
    }
    ends = std::move(next);
  }
  return !ends.empty() && (!needsFolder || *ends.begin() < names.size());
}

} // namespace indexlint::config
