#pragma once

#include "checks/model/symbolic/Expr.h"
#include "checks/prover/algebra/NormalForm.h"

#include <vector>

namespace indexlint::analyses {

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

/// A grid axis that has several blocks in a row for each rounded one.
struct Tiling {
  Rounding rounding;
  Int copies = 1;
};

/// Recognises the spellings of a division in the value's history, also where it folds to a
/// constant.
std::vector<Rounding> roundingsOf(Expr count, prover::NormalForm &form);

/// The roundings up in a count or in a constant multiple of it. One whose tile is chosen among
/// constants is given once for each.
std::vector<Tiling> tilingsOf(Expr count, prover::NormalForm &form);

} // namespace indexlint::analyses
