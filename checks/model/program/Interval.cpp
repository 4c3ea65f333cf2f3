#include "checks/model/program/Interval.h"

#include <algorithm>

namespace indexlint {

Int saturatingWideProduct(Int a, Int b) {
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return saturate(product);
}

Int floorDivide(Int dividend, Int divisor) {
  // A division of 128 bits is a slow library call.
  const Int quotient = fitsInWord(dividend) && fitsInWord(divisor) && divisor > 0
                           ? static_cast<int64_t>(dividend) / static_cast<int64_t>(divisor)
                           : dividend / divisor;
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

} // namespace indexlint
