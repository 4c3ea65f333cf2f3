#include "checks/evaluate/Outline.h"

#include <algorithm>

namespace indexlint {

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
  return outline;
}

bool takesSizes(const Function &function) {
  return std::ranges::any_of(function.parameters, [](const Parameter &parameter) {
    return parameter.type.isInteger() || parameter.layout.has_value();
  });
}

} // namespace indexlint
