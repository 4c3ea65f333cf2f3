#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

// The one way in which values are written as C++. Its users differ only in how they name the parts.

namespace indexlint {

struct Phrase {
  /// That of a name, a number or a call.
  static constexpr int kTightest = 13;

  std::string text;
  /// As in C++, higher binds tighter.
  int precedence = kTightest;

  /// With brackets, if it binds less tightly than that.
  std::string within(int outer) const { return precedence < outer ? "(" + text + ")" : text; }
};

/// `a + b` or `min(a, b)`. Only a comparison can be negated.
Phrase phraseOf(Operator op, const Phrase &a, const Phrase &b, bool isNegated = false);
Phrase phraseOfCall(llvm::StringRef name, llvm::ArrayRef<Phrase> arguments);

/// A constant or an operation, with its operands as `part` has them. A name or a conversion gives
/// its operand, and anything else `?`.
Phrase phraseOf(Expr value, llvm::function_ref<Phrase(Expr)> part);

} // namespace indexlint
