#include "checks/rules/Inspection.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

/// The kernel's variable that holds a thread's position, and has the value `wanted` in the witness.
std::optional<Expr> positionVariable(const Overrun &overrun, Int wanted) {
  std::optional<Expr> found;
  walk(overrun.access->offset, [&](Expr node) {
    if (node.is(ExprKind::Named) && node.has(SymbolKind::ThreadIdx) &&
        overrun.witness.valueOf(node) == wanted)
      found = node;
    return node.has(Traits::coordinates()) && !node.is(ExprKind::Symbol);
  });
  return found;
}

void advise(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  const Launch &launch = inspection.launch;
  // The first thread to overrun is at the extent, so an argument of that value is its name.
  for (const Argument &argument : launch.arguments) {
    if (argument.contents.size() != 1 || !launch.barriers.empty())
      continue;
    const Expr value = argument.contents.begin()->second.value;
    const std::optional<Int> extent = overrun.witness.valueOf(value);
    if (const auto position = extent ? positionVariable(overrun, *extent) : std::nullopt) {
      inspection.help(finding, position->place(),
                      text("add 'if ({0} >= {1}) return;'", position->name(), argument.name));
      return;
    }
  }
  inspection.help(finding, overrun.access->range,
                  "compare the index with the number of elements before this access");
}

} // namespace

void checkMissingGuard(Inspection &inspection) {
  reportOverruns(
      inspection, OverrunCause::MissingGuard,
      [&](Finding &finding, const Overrun &overrun) { advise(inspection, finding, overrun); });
}

} // namespace indexlint
