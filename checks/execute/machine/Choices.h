#pragma once

#include "checks/execute/code/Word.h"

#include <functional>
#include <vector>

namespace indexlint::execute {

/// How a run makes up what nothing in sight has set.
struct Choices {
  struct Element {
    RegionId region = 0;
    int64_t index = 0;
    ScalarType type;
  };

  /// Handed out in turn.
  std::vector<int64_t> sizes = {};
  /// An element's value, which may be unknown. It must be the same each time.
  std::function<Word(const Element &)> data;
};

/// An element that a kernel has read, and its value.
struct ChosenElement {
  uint64_t address = 0;
  ScalarType type;
  Word value;
};

/// Integers that rise by half of `slope` from one element to the next, up to `most`: they do as
/// offsets and as indices. No two reals are the same.
Word risingData(const Choices::Element &element, int64_t slope, int64_t most);
/// The same for the same element and seed, and evenly spread.
uint64_t scatter(const Choices::Element &element, uint64_t seed);

} // namespace indexlint::execute
