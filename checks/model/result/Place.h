#pragma once

#include "checks/model/program/SourceRange.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <tuple>

namespace indexlint {

struct Place {
  std::string file;
  uint32_t line = 0;
  /// In bytes, from 1.
  uint32_t column = 0;
  uint32_t length = 0;

  auto operator<=>(const Place &) const = default;
  auto fields() { return std::tie(file, line, column, length); }
};

inline Place placeOf(SourceRange range, llvm::ArrayRef<std::string> files) {
  return {files[range.file], range.line, range.column, range.length};
}

/// FILE:LINE:COLUMN, as far as they are known, safe to print.
std::string describe(const Place &place);

} // namespace indexlint
