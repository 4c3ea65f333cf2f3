#include "checks/model/Interval.h"

#include <algorithm>

namespace indexlint {
namespace {

Int saturate(Int value) { return std::clamp(value, -kInfinity, kInfinity); }

bool fitsInWord(Int value) { return value == static_cast<int64_t>(value); }

Int saturatingProduct(Int a, Int b) {
  if (fitsInWord(a) && fitsInWord(b))
    return saturate(a * b);
  if (a == 0 || b == 0)
    return 0;
  if (absolute(a) > kInfinity / absolute(b))
    return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return a * b;
}

} // namespace

Int floorDivide(Int dividend, Int divisor) {
  const Int quotient = dividend / divisor;
  const bool wasRoundedUp = quotient * divisor != dividend && (dividend < 0) != (divisor < 0);
  return wasRoundedUp ? quotient - 1 : quotient;
}

Int ceilDivide(Int dividend, Int divisor) { return -floorDivide(-dividend, divisor); }

Int greatestCommonDivisor(Int a, Int b) {
  a = absolute(a);
  b = absolute(b);
  while (b != 0) {
    a %= b;
    std::swap(a, b);
  }
  return a;
}

std::string toString(Int value) {
  std::string digits;
  for (Int rest = absolute(value); digits.empty() || rest != 0; rest /= 10)
    digits.push_back(static_cast<char>('0' + (rest % 10)));
  if (value < 0)
    digits.push_back('-');
  std::ranges::reverse(digits);
  return digits;
}

Interval hull(Interval a, Interval b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }

Interval intersect(Interval a, Interval b) { return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)}; }

Interval operator-(Interval a) { return {-a.hi, -a.lo}; }

Interval operator+(Interval a, Interval b) {
  return {a.lo <= -kInfinity || b.lo <= -kInfinity ? -kInfinity : saturate(a.lo + b.lo),
          a.hi >= kInfinity || b.hi >= kInfinity ? kInfinity : saturate(a.hi + b.hi)};
}

Interval operator-(Interval a, Interval b) { return a + -b; }

Interval operator*(Interval a, Interval b) {
  if (a.lo >= 0 && b.lo >= 0)
    return {saturatingProduct(a.lo, b.lo), saturatingProduct(a.hi, b.hi)};
  const auto [lo, hi] = std::minmax({saturatingProduct(a.lo, b.lo), saturatingProduct(a.lo, b.hi),
                                     saturatingProduct(a.hi, b.lo), saturatingProduct(a.hi, b.hi)});
  return {lo, hi};
}

} // namespace indexlint
