#pragma once

#include "checks/model/symbolic/Expr.h"

#include <cstdint>
#include <optional>

namespace indexlint {

/// A comparison with any negation worked in, so that `!(n <= i)` reads `i < n`.
struct Comparison {
  enum class Kind : uint8_t { Less, LessEqual, Equal, NotEqual };

  Kind kind;
  Expr low;
  Expr high;
  SourceRange place;

  bool orders() const { return kind == Kind::Less || kind == Kind::LessEqual; }
};

std::optional<Comparison> comparisonOf(Expr condition);

} // namespace indexlint
