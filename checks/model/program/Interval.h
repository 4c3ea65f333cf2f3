#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace indexlint {

/// Holds every value of every C++ integer type up to 64 bits, signed or not.
using Int = __int128;

/// Bounds at or beyond this stand for "unbounded".
inline constexpr Int kInfinity = Int{1} << 120;

constexpr Int powerOfTwo(unsigned exponent) { return Int{1} << exponent; }
constexpr Int absolute(Int value) { return value < 0 ? -value : value; }
constexpr bool isPowerOfTwo(Int value) { return value > 0 && (value & (value - 1)) == 0; }
constexpr bool fitsInWord(Int value) { return value == static_cast<int64_t>(value); }
constexpr Int saturate(Int value) { return std::clamp(value, -kInfinity, kInfinity); }
Int saturatingWideProduct(Int a, Int b);
inline Int saturatingProduct(Int a, Int b) {
  return fitsInWord(a) && fitsInWord(b)
             ? saturate(Int{static_cast<int64_t>(a)} * static_cast<int64_t>(b))
             : saturatingWideProduct(a, b);
}
Int floorDivide(Int dividend, Int divisor);
Int ceilDivide(Int dividend, Int divisor);
Int greatestCommonDivisor(Int a, Int b);
std::string toString(Int value);

/// A closed range of integers. Its arithmetic rounds outwards, so no value is ever lost.
struct Interval {
  Int lo = -kInfinity;
  Int hi = kInfinity;

  static constexpr Interval point(Int value) { return {value, value}; }
  static constexpr Interval boolean() { return {0, 1}; }

  bool isEmpty() const { return lo > hi; }
  bool isPoint() const { return lo == hi && absolute(lo) < kInfinity; }
  bool contains(Int value) const { return lo <= value && value <= hi; }
  bool contains(Interval other) const { return lo <= other.lo && other.hi <= hi; }
  bool isTrue() const { return !contains(0); }
  bool isFalse() const { return lo == 0 && hi == 0; }
  bool operator==(const Interval &) const = default;
};

// Inline, since the prover spends most of its time here.
inline Interval hull(Interval a, Interval b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}
inline Interval intersect(Interval a, Interval b) {
  return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)};
}
inline Interval operator-(Interval a) { return {-a.hi, -a.lo}; }
inline Interval operator+(Interval a, Interval b) {
  return {a.lo <= -kInfinity || b.lo <= -kInfinity ? -kInfinity : saturate(a.lo + b.lo),
          a.hi >= kInfinity || b.hi >= kInfinity ? kInfinity : saturate(a.hi + b.hi)};
}
inline Interval operator-(Interval a, Interval b) { return a + -b; }
inline Interval operator*(Interval a, Interval b) {
  if (a.lo >= 0 && b.lo >= 0)
    return {saturatingProduct(a.lo, b.lo), saturatingProduct(a.hi, b.hi)};
  if (a.hi <= 0 && b.lo >= 0)
    return {saturatingProduct(a.lo, b.hi), saturatingProduct(a.hi, b.lo)};
  const auto [lo, hi] = std::minmax({saturatingProduct(a.lo, b.lo), saturatingProduct(a.lo, b.hi),
                                     saturatingProduct(a.hi, b.lo), saturatingProduct(a.hi, b.hi)});
  return {lo, hi};
}

} // namespace indexlint
