#pragma once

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

Interval hull(Interval a, Interval b);
Interval intersect(Interval a, Interval b);
Interval operator-(Interval a);
Interval operator+(Interval a, Interval b);
Interval operator-(Interval a, Interval b);
Interval operator*(Interval a, Interval b);

} // namespace indexlint
