#include "checks/link/Outline.h"

#include <algorithm>

namespace indexlint::link {

Outline outlineOf(const Program &program) {
  Outline outline;
  if (!program.files.empty())
    outline.file = program.files.front();
  for (const Function &function : program.functions) {
    if (!function.isExported || function.definition == Definition::Library)
      continue;
    if (function.definition == Definition::Elsewhere)
      outline.uses.push_back(function.linkName);
    else if (function.isMain())
      outline.hasMain = true;
    else
      outline.defines.push_back(function.linkName);
  }
  std::ranges::sort(outline.defines);
  std::ranges::sort(outline.uses);
  outline.calls = callGraphOf(program);
  return outline;
}

} // namespace indexlint::link
