#pragma once

#include "checks/model/program/Program.h"
#include "checks/model/symbolic/ExprPool.h"

#include <optional>

namespace indexlint::evaluate {

/// C++'s arithmetic on symbolic numbers, and the unknowns that stand in where it is not modelled.
class Values {
public:
  explicit Values(ExprPool &pool) : pool(pool) {}

  Expr unknown(SymbolKind kind, ScalarType type, llvm::StringRef name = {},
               llvm::ArrayRef<Expr> operands = {}, Interval range = {});
  Expr opaque(ScalarType type, Opacity opacity = Opacity::Unmodelled,
              llvm::ArrayRef<Expr> operands = {}, llvm::StringRef name = {});
  /// A symbol like `symbol`, owned by the code that is running now.
  Expr fresh(Symbol symbol, ScalarType type, llvm::ArrayRef<Expr> operands = {},
             SourceRange place = {});

  Expr binary(Operator op, ScalarType type, Expr a, Expr b, SourceRange place);
  Expr cast(ScalarType type, Expr value, SourceRange place = {});

  ExprPool &pool;
  bool isInKernel = false;
  uint16_t loopDepth = 0;

private:
  struct Fraction {
    Expr numerator;
    Expr denominator;
    /// Whether the machine's value is this one rounded. Most arithmetic would magnify that error.
    bool isRounded = false;
  };

  Expr compareReals(Operator op, Expr a, Expr b);
  Expr truncate(ScalarType type, Expr real, SourceRange place);
  std::optional<Fraction> asFraction(Expr real, std::vector<Expr> &isPrecise, unsigned depth = 0);
  std::optional<Expr> asLogarithm(Expr real, bool roundsUp, std::vector<Expr> &isPrecise);
  std::optional<Fraction> combine(Operator op, Fraction a, Fraction b);
};

} // namespace indexlint::evaluate
