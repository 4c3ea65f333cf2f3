#pragma once

#include "checks/model/program/Interval.h"
#include "checks/model/program/ScalarType.h"

#include <cstdint>
#include <optional>

namespace indexlint {

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide, ///< Rounds towards zero, as C++ does.
  FloorDivide,
  CeilDivide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  And,
  Or,
  CeilLog, ///< The least power to which the second must be raised to reach the first.
};

constexpr bool isComparison(Operator op) {
  return op == Operator::Less || op == Operator::LessEqual || op == Operator::Equal;
}

/// The values of `a op b` over the mathematical integers. Unbounded where C++ leaves the result
/// undefined, as for a division by zero.
Interval applyExactly(Operator op, Interval a, Interval b);

/// The values of `a op b` computed in `type`. Unsigned arithmetic wraps. A signed overflow is
/// undefined, so its result is returned as it is, outside the type's range, for the caller to
/// judge.
Interval apply(Operator op, ScalarType type, Interval a, Interval b);

/// The values after a conversion to the integer type `type`.
Interval convert(Interval value, ScalarType type);

/// Nothing for a division by zero, or an operator that is not arithmetic.
std::optional<double> applyToReals(Operator op, double a, double b);

} // namespace indexlint
