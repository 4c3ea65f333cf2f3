#include "checks/model/symbolic/Expr.h"

namespace indexlint {

Expr Expr::unnamed() const {
  Expr value = *this;
  while (value.is(ExprKind::Named))
    value = value.operand(0);
  return value;
}

Expr Expr::core() const {
  Expr value = unnamed();
  while (value.is(ExprKind::Cast) && value.operand(0).type().isInteger())
    value = value.operand(0).unnamed();
  return value;
}

} // namespace indexlint
