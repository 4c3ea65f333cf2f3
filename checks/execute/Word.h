#pragma once

#include "checks/model/program/Operator.h"

#include <cstdint>

namespace indexlint::execute {

/// A concrete scalar.
struct Word {
  /// For a pointer, its offset.
  uint64_t bits = 0;
  /// What a pointer points into; 0 for null, and for numbers that are no addresses.
  uint32_t region = 0;
  /// Whether it stems from data or code that the witness leaves open. Those give 0.
  bool isInvented = false;
  /// Whether it stems from the faulty read that a block is run for.
  bool isGarbage = false;

  bool isTrue() const { return bits != 0 || region != 0; }
};

inline constexpr Word kInvented{0, 0, true};

Int integerValueOf(Word word, ScalarType type);
/// As the hardware computes: integers wrap, and floats round to their own precision.
Word compute(Operator op, ScalarType result, ScalarType firstType, Word first,
             ScalarType secondType, Word second);
Word convertWord(Word word, ScalarType from, ScalarType to);
Word wordOf(Int value, ScalarType type);
Word wordOf(double value, ScalarType type);
double realValueOf(Word word, ScalarType type);

} // namespace indexlint::execute
