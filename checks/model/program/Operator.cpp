#include "checks/model/program/Operator.h"

#include <algorithm>

namespace indexlint {
namespace {

constexpr Int kWidestShift = 63;

Interval truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Int roundedQuotient(Operator op, Int dividend, Int divisor) {
  if (absolute(dividend) >= kInfinity)
    return (dividend < 0) == (divisor < 0) ? kInfinity : -kInfinity;
  if (op == Operator::Divide)
    return dividend / divisor;
  return op == Operator::FloorDivide ? floorDivide(dividend, divisor)
                                     : ceilDivide(dividend, divisor);
}

Interval quotient(Operator op, Interval a, Interval b) {
  if (b.isFalse())
    return {};
  if (b.lo == 0)
    b.lo = 1;
  if (b.contains(0)) {
    const Int largest = std::max(absolute(a.lo), absolute(a.hi));
    return {-largest, largest};
  }
  const auto [lo, hi] =
      std::minmax({roundedQuotient(op, a.lo, b.lo), roundedQuotient(op, a.lo, b.hi),
                   roundedQuotient(op, a.hi, b.lo), roundedQuotient(op, a.hi, b.hi)});
  return {lo, hi};
}

Interval remainder(Interval a, Interval b) {
  if (b.isFalse())
    return {};
  if (b.isPoint()) {
    if (const Interval whole = quotient(Operator::Divide, a, b); whole.isPoint())
      return a - whole * b;
  }
  const Int largest = std::max(absolute(b.lo), absolute(b.hi)) - 1;
  return {std::clamp(a.lo, -largest, Int{0}), std::clamp(a.hi, Int{0}, largest)};
}

Interval shift(Operator op, Interval a, Interval amount) {
  amount = intersect(amount, {0, kWidestShift});
  if (amount.isEmpty())
    return {};
  const Interval factor{powerOfTwo(static_cast<unsigned>(amount.lo)),
                        powerOfTwo(static_cast<unsigned>(amount.hi))};
  return op == Operator::ShiftLeft ? a * factor : quotient(Operator::FloorDivide, a, factor);
}

Int ceilLog(Int value, Int base) {
  Int exponent = 0;
  for (Int power = 1; power < value; power = saturatingProduct(power, base))
    ++exponent;
  return exponent;
}

Int allOnesCovering(Int value) {
  Int mask = 0;
  while (mask < value && mask < kInfinity)
    mask = (mask * 2) + 1;
  return mask;
}

Interval bitAnd(Interval a, Interval b) {
  if (a.isPoint() && b.isPoint())
    return Interval::point(a.lo & b.lo);
  if (a.lo >= 0 && b.lo >= 0)
    return {0, std::min(a.hi, b.hi)};
  if (a.lo >= 0 || b.lo >= 0)
    return {0, a.lo >= 0 ? a.hi : b.hi};
  return {-allOnesCovering(-std::min(a.lo, b.lo)) - 1, std::max(a.hi, b.hi)};
}

Interval bitOrXor(Operator op, Interval a, Interval b) {
  if (a.isPoint() && b.isPoint())
    return Interval::point(op == Operator::BitOr ? a.lo | b.lo : a.lo ^ b.lo);
  const Interval both = hull(a, b);
  const Int mask = allOnesCovering(std::max(both.hi, -both.lo - 1));
  if (both.lo < 0)
    return {-mask - 1, mask};
  return {op == Operator::BitOr ? std::max(a.lo, b.lo) : 0, std::min(mask, a.hi + b.hi)};
}

} // namespace

std::optional<double> applyToReals(Operator op, double a, double b) {
  switch (op) {
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Multiply:
    return a * b;
  case Operator::Divide:
    return b == 0 ? std::nullopt : std::optional(a / b);
  case Operator::Min:
    return std::min(a, b);
  case Operator::Max:
    return std::max(a, b);
  default:
    return std::nullopt;
  }
}

Interval applyExactly(Operator op, Interval a, Interval b) {
  switch (op) {
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Multiply:
    return a * b;
  case Operator::Divide:
  case Operator::FloorDivide:
  case Operator::CeilDivide:
    return quotient(op, a, b);
  case Operator::Remainder:
    return remainder(a, b);
  case Operator::ShiftLeft:
  case Operator::ShiftRight:
    return shift(op, a, b);
  case Operator::BitAnd:
    return bitAnd(a, b);
  case Operator::BitOr:
  case Operator::BitXor:
    return bitOrXor(op, a, b);
  case Operator::Min:
    return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
  case Operator::Max:
    return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
  case Operator::Less:
    return truth(a.hi < b.lo, a.lo >= b.hi && b.hi < kInfinity && a.lo > -kInfinity);
  case Operator::LessEqual:
    return truth(a.hi <= b.lo && a.hi < kInfinity && b.lo > -kInfinity, a.lo > b.hi);
  case Operator::Equal:
    return truth(a.isPoint() && a == b, intersect(a, b).isEmpty());
  case Operator::And:
    return truth(a.isTrue() && b.isTrue(), a.isFalse() || b.isFalse());
  case Operator::Or:
    return truth(a.isTrue() || b.isTrue(), a.isFalse() && b.isFalse());
  case Operator::CeilLog:
    return b.lo < 2 ? Interval{} : Interval{ceilLog(a.lo, b.hi), ceilLog(a.hi, b.lo)};
  }
  return {};
}

Interval apply(Operator op, ScalarType type, Interval a, Interval b) {
  const bool multiplies = op == Operator::Multiply || op == Operator::ShiftLeft;
  if (multiplies && type.isUnsigned() && a.isPoint() && b.isPoint() && b.lo >= 0 &&
      (op == Operator::Multiply || b.lo <= kWidestShift)) {
    // A product of two 64-bit values can pass kInfinity, where intervals lose the low bits.
    const auto left = static_cast<uint64_t>(a.lo);
    const auto right = static_cast<uint64_t>(b.lo);
    return convert(Interval::point(op == Operator::Multiply ? left * right : left << right), type);
  }
  const Interval exact = applyExactly(op, a, b);
  // C++20 defines a signed left shift as wrapping.
  return type.isUnsigned() || op == Operator::ShiftLeft ? convert(exact, type) : exact;
}

Interval convert(Interval value, ScalarType type) {
  if (type.isBool())
    return truth(value.isTrue(), value.isFalse());
  const Interval range = type.range();
  if (range.contains(value))
    return value;
  if (value.lo <= -kInfinity || value.hi >= kInfinity)
    return range;
  const Int wraps = (value.lo - range.lo) >> type.bits;
  const Interval shifted = value - Interval::point(wraps * powerOfTwo(type.bits));
  return range.contains(shifted) ? shifted : range;
}

} // namespace indexlint
