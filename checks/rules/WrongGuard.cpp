#include "checks/rules/Inspection.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

Expr comparisonIn(Expr condition) {
  return condition.is(ExprKind::Not) ? condition.operand(0).unnamed() : condition;
}

/// Whether the witness passes the test only because it admits equality.
bool isOffByOne(Expr condition, const Witness &witness) {
  const Expr test = comparisonIn(condition);
  return test.is(condition.is(ExprKind::Not) ? Operator::Less : Operator::LessEqual) &&
         test.operand(test == condition ? 0 : 1).has(SymbolKind::BlockIdx) &&
         witness[equal(test.operand(0), test.operand(1))] != 0;
}

void advise(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  for (const Expr condition : conjunctsOf(overrun.access->path)) {
    if (isOffByOne(condition, overrun.witness) && comparisonIn(condition).place().isValid()) {
      inspection.help(finding, comparisonIn(condition).place(),
                      "this test lets the index equal the limit, but the last element is one less");
      inspection.remedy(finding, Remedy::Kind::TightenComparison, comparisonIn(condition).place());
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
  reportOverruns(
      inspection, OverrunCause::WrongGuard,
      [&](Finding &finding, const Overrun &overrun) { advise(inspection, finding, overrun); });
}

} // namespace indexlint
