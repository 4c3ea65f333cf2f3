#include "checks/evaluate/machine/MagicDivision.h"

#include "checks/model/symbolic/ExprPool.h"

#include <optional>

// For n below 2^31, n * m >> s is n / d whenever 2^s <= m * d <= 2^s + 2^(s - 31) (Granlund and
// Montgomery, 1994). That is checked for each range of divisors that share their logarithm.

namespace indexlint::evaluate {
namespace {

constexpr unsigned kWordBits = 32;
constexpr unsigned kDividendBits = 31;
constexpr Interval kDividends{0, powerOfTwo(kDividendBits) - 1};
constexpr Interval kDivisors{1, powerOfTwo(kDividendBits) - 1};
constexpr Interval kWord{0, powerOfTwo(kWordBits) - 1};
constexpr Interval kShifts{0, 63};
constexpr unsigned kDeepestFormula = 24;

/// Without its names, and the conversions that cannot change a value in `range`.
Expr bare(Expr value, Interval range) {
  while (value.is(ExprKind::Named) || (value.is(ExprKind::Cast) && value.type().isInteger() &&
                                       value.type().range().contains(range)))
    value = value.operand(0);
  return value;
}

/// `base + slope * divisor`
struct Line {
  Int base = 0;
  Int slope = 0;

  Interval over(Interval divisors) const {
    return Interval::point(base) + Interval::point(slope) * divisors;
  }
};

/// The values of one divisor between two powers of two.
struct Octave {
  Expr divisor;
  Interval values;

  /// Nothing unless the value is exactly linear in the divisor here.
  std::optional<Line> lineOf(Expr value, unsigned depth = 0) const {
    if (value.isConstant())
      return Line{value.value(), 0};
    if (value == divisor)
      return Line{0, 1};
    const bool passesOn = value.is(ExprKind::Named) || value.is(ExprKind::Cast);
    if (depth > kDeepestFormula || !value.type().isInteger() ||
        (!passesOn && !value.is(ExprKind::Binary)))
      return std::nullopt;
    std::optional<Line> line = lineOf(value.operand(0), depth + 1);
    if (line && !passesOn) {
      const std::optional<Line> second = lineOf(value.operand(1), depth + 1);
      line = second ? combine(value.op(), *line, *second) : std::nullopt;
    }
    return line && value.type().range().contains(line->over(values)) ? line : std::nullopt;
  }

  std::optional<Line> combine(Operator op, Line a, Line b) const {
    if (const Interval result = applyExactly(op, a.over(values), b.over(values)); result.isPoint())
      return Line{result.lo, 0};
    if (op == Operator::Add)
      return Line{a.base + b.base, a.slope + b.slope};
    if (op == Operator::Subtract)
      return Line{a.base - b.base, a.slope - b.slope};
    if (op == Operator::ShiftLeft && b.slope == 0 && kShifts.contains(b.base))
      return combine(Operator::Multiply, a, {powerOfTwo(static_cast<unsigned>(b.base)), 0});
    if (op == Operator::Multiply && (a.slope == 0 || b.slope == 0))
      return Line{saturatingProduct(a.base, b.base),
                  saturatingProduct(a.base, b.slope) + saturatingProduct(a.slope, b.base)};
    return std::nullopt;
  }
};

/// `dividend * (multiplier + addedBack) >> (amount + shiftedBefore)`
struct Scaling {
  Expr dividend;
  Expr multiplier;
  Expr amount;
  Int shiftedBefore = 0;
  Int addedBack = 0;
};

std::optional<Scaling> asWideProduct(Expr value, Expr amount) {
  value = bare(value, kDividends * kWord);
  if (!value.is(Operator::Multiply) || !value.type().range().contains(kDividends * kWord))
    return std::nullopt;
  const unsigned varying = value.operand(0).has(Traits::perThread()) ? 0 : 1;
  return Scaling{bare(value.operand(varying), kDividends), bare(value.operand(1 - varying), kWord),
                 amount};
}

std::optional<Scaling> asHighWord(Expr value, Expr amount) {
  value = bare(value, kDividends);
  if (!value.is(Operator::ShiftRight) || !value.operand(1).isConstant(kWordBits))
    return std::nullopt;
  std::optional<Scaling> scaling = asWideProduct(value.operand(0), amount);
  if (scaling)
    scaling->shiftedBefore = kWordBits;
  return scaling;
}

std::optional<Scaling> asScaling(Expr value, Expr amount) {
  const Expr sum = bare(value, kWord);
  if (!sum.is(Operator::Add) || !sum.type().range().contains(kWord)) {
    const std::optional<Scaling> high = asHighWord(value, amount);
    return high ? high : asWideProduct(value, amount);
  }
  // A multiplier of 33 bits is kept without its top bit, which adding the dividend makes up for.
  for (const unsigned side : {0U, 1U}) {
    std::optional<Scaling> scaling = asHighWord(sum.operand(side), amount);
    if (scaling && scaling->dividend == bare(sum.operand(1 - side), kDividends)) {
      scaling->addedBack = powerOfTwo(kWordBits);
      return scaling;
    }
  }
  return std::nullopt;
}

/// The multiplier is `quotient + extra`.
bool dividesExactly(const Scaling &scaling, Expr quotient, Int extra, const Octave &octave) {
  const std::optional<Line> numerator = octave.lineOf(quotient.operand(0));
  const std::optional<Line> denominator = octave.lineOf(quotient.operand(1));
  const std::optional<Line> amount = octave.lineOf(scaling.amount);
  if (!numerator || !denominator || !amount || amount->slope != 0 ||
      denominator->over(octave.values) != octave.values)
    return false;
  const Int bits = amount->base + scaling.shiftedBefore;
  const Interval numerators = numerator->over(octave.values);
  if (!Interval{kDividendBits, kShifts.hi}.contains(bits) || numerators.lo < 0 ||
      !kWord.contains(applyExactly(Operator::Divide, numerators, octave.values) +
                      Interval::point(extra)))
    return false;
  // The division leaves a remainder of up to the divisor less one.
  const Line most{numerator->base, numerator->slope + extra + scaling.addedBack};
  const Line least{most.base + 1, most.slope - 1};
  const Int unit = powerOfTwo(static_cast<unsigned>(bits));
  return least.over(octave.values).lo >= unit &&
         most.over(octave.values).hi <= unit + (unit >> kDividendBits);
}

std::optional<Expr> divisorOf(const Scaling &scaling) {
  Expr quotient = scaling.multiplier;
  Int extra = 0;
  if (quotient.is(Operator::Add) && quotient.operand(1).isConstant(1) &&
      quotient.type().range().contains(kWord)) {
    quotient = bare(quotient.operand(0), kWord);
    extra = 1;
  }
  if (!quotient.is(Operator::Divide))
    return std::nullopt;
  const Expr divisor = bare(quotient.operand(1), kDivisors);
  for (unsigned bits = 0; bits <= kDividendBits; ++bits) {
    const Interval values = intersect({(powerOfTwo(bits) / 2) + 1, powerOfTwo(bits)},
                                      intersect(divisor.range(), kDivisors));
    if (!values.isEmpty() && !dividesExactly(scaling, quotient, extra, {divisor, values}))
      return std::nullopt;
  }
  return divisor;
}

Expr isWithin(Expr value, Interval range) { return value >= range.lo && value <= range.hi; }

} // namespace

Expr revealDivision(Expr shift) {
  if (!shift.has(Traits::perThread()))
    return shift;
  const std::optional<Scaling> scaling = asScaling(shift.operand(0), shift.operand(1));
  const std::optional<Expr> divisor = scaling ? divisorOf(*scaling) : std::nullopt;
  if (!scaling || !divisor)
    return shift;
  ExprPool &pool = shift.pool();
  return pool.select(isWithin(scaling->dividend, kDividends) && isWithin(*divisor, kDivisors),
                     pool.cast(shift.type(), scaling->dividend / *divisor), shift);
}

} // namespace indexlint::evaluate
