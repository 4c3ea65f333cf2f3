#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace indexlint::sweep {

/// Roughly how far one step of each variable moves a value; zero for one that has no say in it.
using Slope = llvm::SmallVector<double, 8>;

/// Tells which variable to cut first: a remainder or a test is as steep as its operands.
class Slopes {
public:
  explicit Slopes(llvm::ArrayRef<Expr> variables) : variables(variables) {}

  Slope of(Expr value);

private:
  Slope compute(Expr value);

  std::vector<Expr> variables;
  llvm::DenseMap<Expr, Slope> known;
};

} // namespace indexlint::sweep
