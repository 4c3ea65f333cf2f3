#pragma once

#include "checks/model/program/Operator.h"

#include <cstdint>

namespace indexlint::execute {

// The marks say what a value rests on. Arithmetic passes all of them on, and memory keeps them for
// each byte.

inline constexpr uint32_t kUnknown = 1;
/// Alone, for a byte that nothing has written. With `kUnknown` it is garbage: what was read from
/// there, or from a lane that is absent.
inline constexpr uint32_t kUnset = 2;
inline constexpr uint32_t kAdrift = 4; ///< For a pointer: its region is known, but not its offset.
inline constexpr uint32_t kChosen =
    8; ///< A size or a real that the run has chosen, or a random number.
inline constexpr uint32_t kTypical = 16; ///< A property of the device.
inline constexpr uint32_t kPolled = 32;  ///< What an atomic or a volatile read gave.
inline constexpr uint32_t kWrapped = 64; ///< A signed overflow.
/// An integer that the run has made up, where real data may keep a rule that it does not know.
inline constexpr uint32_t kMadeUp = 128;

inline constexpr uint32_t kNotKnown = kUnknown | kUnset | kAdrift;
inline constexpr uint32_t kGarbage = kUnknown | kUnset;
/// For a byte that nothing in sight has set. It is unknown until a run chooses its value.
inline constexpr uint32_t kOpen = 0xff & ~kUnset;
/// Above the marks, garbage has a bit for each place that it comes from.
inline constexpr unsigned kMarkBits = 8;
inline constexpr unsigned kMostOrigins = 24;

/// A concrete scalar. An integer is extended to 64 bits by its own sign.
struct Word {
  uint64_t bits = 0;
  uint32_t marks = 0;

  bool isKnown() const { return (marks & kNotKnown) == 0; }
  bool isGarbage() const { return (marks & kUnset) != 0; }
};

inline constexpr Word kUnknownWord{0, kUnknown};

// An address is a plain number, so that it survives copies and casts. Its upper bits number its
// region, which begins in the middle of its span: an index that is far out still says whose it is.
using RegionId = uint32_t;
inline constexpr unsigned kSpanBits = 40;
inline constexpr uint64_t kHalfSpan = uint64_t{1} << (kSpanBits - 1);
/// Null and small numbers lie in the first. The offsets in the second number the functions.
inline constexpr RegionId kNullRegion = 0;
inline constexpr RegionId kFunctionRegion = 1;
inline constexpr RegionId kTextRegion = 2;

constexpr uint64_t addressOf(RegionId region) {
  return (uint64_t{region} << kSpanBits) + kHalfSpan;
}
constexpr RegionId regionOf(uint64_t address) {
  return static_cast<RegionId>(address >> kSpanBits);
}
constexpr int64_t offsetOf(uint64_t address) {
  return static_cast<int64_t>(address - addressOf(regionOf(address)));
}

/// From the bits that memory holds.
uint64_t extended(uint64_t bits, ScalarType type);
Word wordOf(double value, ScalarType type);
double realOf(Word word, ScalarType type);
/// As the hardware computes: integers wrap, and floats round to their own precision.
Word compute(Operator op, ScalarType result, ScalarType firstType, Word first,
             ScalarType secondType, Word second);
Word convertWord(Word word, ScalarType from, ScalarType to);

} // namespace indexlint::execute
