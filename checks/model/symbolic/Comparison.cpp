#include "checks/model/symbolic/Comparison.h"

namespace indexlint {

std::optional<Comparison> comparisonOf(Expr condition) {
  using Kind = Comparison::Kind;
  condition = condition.unnamed();
  const bool isNegated = condition.is(ExprKind::Not);
  const Expr test = isNegated ? condition.operand(0).unnamed() : condition;
  if (!test.is(ExprKind::Binary) || !isComparison(test.op()))
    return std::nullopt;
  Kind kind = test.is(Operator::LessEqual) != isNegated ? Kind::LessEqual : Kind::Less;
  if (test.is(Operator::Equal))
    kind = isNegated ? Kind::NotEqual : Kind::Equal;
  return Comparison{kind, test.operand(isNegated ? 1 : 0), test.operand(isNegated ? 0 : 1),
                    test.place()};
}

} // namespace indexlint
