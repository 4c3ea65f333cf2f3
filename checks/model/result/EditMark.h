#pragma once

#include "checks/model/result/Place.h"

#include <cstdint>
#include <tuple>

namespace indexlint {

/// Where an edit of a fix stands in the fixed text, and what it does there.
struct EditMark {
  enum class Kind : uint8_t {
    Guard,      ///< New tests: `>=` by which threads leave, or `<` which they must pass.
    Strictness, ///< A test that has become strict, or ceased to be.
    Barrier,
    Swap,
    RoundUp,
    Widen,  ///< An operation, whose result goes on in the types that it did before.
    Retype, ///< An operation, and with it the variable that takes its result.
  };

  Kind kind = Kind::Guard;
  /// Which of the fixes it belongs to.
  uint32_t fix = 0;
  /// It is about the code that starts from `begin` on and before `end`.
  Place begin;
  Place end;

  bool covers(const Place &place) const {
    const auto position = [](const Place &any) { return std::tie(any.line, any.column); };
    return place.file == begin.file && position(begin) <= position(place) &&
           position(place) < position(end);
  }
  bool isOfTest() const { return kind == Kind::Guard || kind == Kind::Strictness; }
  auto fields() { return std::tie(kind, fix, begin, end); }
};

} // namespace indexlint
