#pragma once

#include <compare>
#include <cstdint>

namespace indexlint {

/// A piece of one source line. `file` indexes the file table of whatever holds the range.
struct SourceRange {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;

  bool isValid() const { return line != 0; }
  auto operator<=>(const SourceRange &) const = default;
};

} // namespace indexlint
