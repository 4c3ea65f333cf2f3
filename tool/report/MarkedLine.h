#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace indexlint::report {

/// A source line fit for a terminal, and the line of `^~~` that goes under it.
struct MarkedLine {
  std::string code;
  std::string marks;
};

/// `column` and `length` are in bytes, as in a place. Of a long line, only the part around them.
MarkedLine markLine(llvm::StringRef line, uint32_t column, uint32_t length);

} // namespace indexlint::report
