#pragma once

#include "checks/model/Expr.h"
#include "checks/prover/NormalForm.h"

#include <vector>

namespace indexlint {

/// A count of blocks, seen as `extent / perBlock`.
struct Rounding {
  Expr extent;
  Expr perBlock;
  bool roundsUp = true;
  /// When the count is computed this way.
  Expr condition;
  /// Where the division is written.
  SourceRange place;
};

/// Recognises the spellings of a division in the value's history, also where it folds to a
/// constant.
std::vector<Rounding> roundingsOf(Expr count, NormalForm &form);

} // namespace indexlint
