#include "checks/sweep/Slopes.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>

namespace indexlint::sweep {
namespace {

/// What the operation multiplies the slope of one operand by.
double gainOf(Expr value, size_t position) {
  if (!value.is(ExprKind::Binary) || !value.operand(1 - position).isConstant())
    return 1;
  const double other =
      std::max(static_cast<double>(absolute(value.operand(1 - position).value())), 1.0);
  if (value.is(Operator::Multiply))
    return other;
  if (position != 0)
    return 1;
  if (value.is(Operator::Divide))
    return 1 / other;
  if (value.is(Operator::ShiftLeft) || value.is(Operator::ShiftRight))
    return std::exp2(std::min(other, 64.0) * (value.is(Operator::ShiftLeft) ? 1 : -1));
  return 1;
}

} // namespace

Slope Slopes::of(Expr value) {
  if (const auto found = known.find(value); found != known.end())
    return found->second;
  const Slope slope = compute(value);
  return known[value] = slope;
}

Slope Slopes::compute(Expr value) {
  Slope slope(variables.size(), 0);
  if (value.isConstant())
    return slope;
  if (value.is(ExprKind::Symbol)) {
    if (const auto found = llvm::find(variables, value); found != variables.end())
      slope[found - variables.begin()] = 1;
    return slope;
  }
  for (const auto [position, operand] : llvm::enumerate(value.operands())) {
    const double gain = gainOf(value, position);
    for (auto [steepest, ofOperand] : llvm::zip_equal(slope, of(operand)))
      steepest = std::max(steepest, gain * ofOperand);
  }
  return slope;
}

} // namespace indexlint::sweep
