#include "checks/analyses/bounds/ReportOverruns.h"
#include "checks/analyses/bounds/SafeGuards.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

/// Whether the witness passes the test only because it admits equality.
bool isOffByOne(const Comparison &test, const Witness &witness) {
  return test.kind == Comparison::Kind::LessEqual && test.low.has(SymbolKind::BlockIdx) &&
         witness[equal(test.low, test.high)] != 0;
}

void advise(Inspection &inspection, Finding &finding, const analyses::Overrun &overrun) {
  for (const Expr condition : conjunctsOf(overrun.access->path)) {
    const std::optional<Comparison> test = comparisonOf(condition);
    if (test && isOffByOne(*test, overrun.witness) && test->place.isValid()) {
      const bool isSafe =
          analyses::writesAtStake(inspection, overrun, test->low < test->high, test->place).empty();
      inspection.help(
          finding, test->place,
          isSafe ? "this test lets the index equal the limit, but the last element is one less"
                 : "this test lets the index equal the limit, which another write may need; give "
                   "this access a strict test of its own");
      if (isSafe)
        inspection.remedy(finding, Remedy::Kind::TightenComparison, test->place);
      return;
    }
  }
  SourceRange guard = overrun.access->range;
  walk(*overrun.guard, [&](Expr node) {
    const bool isTest = node.is(ExprKind::Binary) && isComparison(node.op());
    if (isTest && node.place().isValid())
      guard = node.place();
    return !isTest && node.type().isBool();
  });
  if (guard.line != overrun.access->range.line)
    inspection.note(finding, guard, "this guard lets the thread through");
  inspection.help(finding, guard,
                  "make the guard bound the very index that is used, by this buffer's extent");
}

} // namespace

void checkWrongGuard(Inspection &inspection) {
  analyses::reportOverruns(inspection, std::mem_fn(&analyses::Overrun::passesGuard),
                           [&](Finding &finding, const analyses::Overrun &overrun) {
                             advise(inspection, finding, overrun);
                           });
}

} // namespace indexlint::rules
