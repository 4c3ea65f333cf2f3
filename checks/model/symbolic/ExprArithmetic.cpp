#include "checks/model/symbolic/ExprPool.h"

namespace indexlint {

Expr operator+(Expr a, Expr b) {
  if (a.is(ExprKind::Constant) && a.isConstant(0))
    return b;
  if (b.is(ExprKind::Constant) && b.isConstant(0))
    return a;
  return a.pool().binary(Operator::Add, kExact, a, b);
}

Expr operator*(Expr a, Expr b) {
  if (a.is(ExprKind::Constant) && a.isConstant(1))
    return b;
  if (b.is(ExprKind::Constant) && b.isConstant(1))
    return a;
  return a.pool().binary(Operator::Multiply, kExact, a, b);
}

Expr operator-(Expr a, Expr b) { return a.pool().binary(Operator::Subtract, kExact, a, b); }
Expr operator/(Expr a, Expr b) { return a.pool().binary(Operator::FloorDivide, kExact, a, b); }
Expr operator%(Expr a, Expr b) { return a.pool().binary(Operator::Remainder, kExact, a, b); }
Expr operator<(Expr a, Expr b) { return a.pool().binary(Operator::Less, kBool, a, b); }
Expr operator<=(Expr a, Expr b) { return a.pool().binary(Operator::LessEqual, kBool, a, b); }
Expr operator&&(Expr a, Expr b) { return a.pool().binary(Operator::And, kBool, a, b); }
Expr operator||(Expr a, Expr b) { return a.pool().binary(Operator::Or, kBool, a, b); }
Expr operator!(Expr a) { return a.pool().negation(a); }
Expr equal(Expr a, Expr b) { return a.pool().binary(Operator::Equal, kBool, a, b); }
Expr constantBeside(Expr sibling, Int value) { return sibling.pool().constant(value); }

} // namespace indexlint
