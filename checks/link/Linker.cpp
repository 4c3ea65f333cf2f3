#include "checks/link/Linker.h"

#include "llvm/Support/Path.h"

#include <algorithm>

namespace indexlint::link {
namespace {

/// How many folders lie between two files.
ptrdiff_t distanceBetween(llvm::StringRef first, llvm::StringRef second) {
  namespace path = llvm::sys::path;
  first = path::parent_path(path::remove_leading_dotslash(first));
  second = path::parent_path(path::remove_leading_dotslash(second));
  const auto [a, b] =
      std::mismatch(path::begin(first), path::end(first), path::begin(second), path::end(second));
  return std::distance(a, path::end(first)) + std::distance(b, path::end(second));
}

} // namespace

const Program &Linker::program(size_t unit) {
  if (const auto loaded = programs.find(unit); loaded != programs.end())
    return loaded->second;
  Program &program = programs.emplace(unit, load(unit)).first->second;
  std::vector<uint32_t> renumbered;
  for (const std::string &file : program.files) {
    const auto [entry, isNew] = fileIndices.try_emplace(file, fileNames.size());
    if (isNew)
      fileNames.push_back(file);
    renumbered.push_back(entry->second);
  }
  const auto renumber = [&](SourceRange &range) { range.file = renumbered[range.file]; };
  for (Function &function : program.functions) {
    renumber(function.range);
    for (Node &node : function.nodes)
      renumber(node.range);
    for (Variable &local : function.locals)
      renumber(local.range);
    for (uint32_t &file : function.usedFiles)
      file = renumbered[file];
  }
  for (ForeignLaunch &launch : program.foreignLaunches)
    renumber(launch.range);
  for (Global &global : program.globals)
    renumber(global.variable.range);
  return program;
}

// A repository may hold many programs that reuse a name, so the nearest definition wins, and a tie
// joins nothing.
std::optional<size_t> Linker::definerOf(const std::string &linkName, size_t user) const {
  std::optional<size_t> nearest;
  ptrdiff_t shortest = PTRDIFF_MAX;
  for (size_t unit = 0; unit < outlines.size(); ++unit) {
    const Outline &candidate = outlines[unit];
    if (unit == user || (candidate.hasMain && outlines[user].hasMain) ||
        !std::ranges::binary_search(candidate.defines, linkName))
      continue;
    const ptrdiff_t distance = distanceBetween(candidate.file, outlines[user].file);
    if (distance <= shortest)
      nearest = distance < shortest ? std::optional(unit) : std::nullopt;
    shortest = std::min(shortest, distance);
  }
  return nearest;
}

Routine Linker::resolve(size_t unit, size_t function) {
  const Routine declared{&program(unit).functions[function], unit};
  if (declared->definition != Definition::Elsewhere || !declared->isExported)
    return declared;
  if (const auto known = definitions.find(declared.function); known != definitions.end())
    return known->second;
  Routine found = declared;
  if (const std::optional<size_t> definer = definerOf(declared->linkName, unit)) {
    for (const Function &candidate : program(*definer).functions) {
      if (candidate.isExported && candidate.linkName == declared->linkName &&
          // C may declare a function without its parameters.
          (declared->parameters.empty() ||
           candidate.parameters.size() == declared->parameters.size()))
        found = {&candidate, *definer};
    }
  }
  return definitions[declared.function] = found;
}

std::vector<size_t> Linker::usersOf(const std::string &linkName, size_t unit) const {
  std::vector<size_t> users;
  for (size_t user = 0; user < outlines.size(); ++user) {
    if (std::ranges::binary_search(outlines[user].uses, linkName) &&
        definerOf(linkName, user) == unit)
      users.push_back(user);
  }
  return users;
}

} // namespace indexlint::link
