#pragma once

#include "checks/model/symbolic/ExprWalk.h"

#include <vector>

namespace indexlint::prover {

/// Conditions, indexed by their symbols so that a question takes along only those that bear on it.
class Facts {
public:
  void add(Expr condition);
  /// Those that are tied to the symbols, directly or through others; `symbols` grows to match.
  std::vector<Expr> connectedTo(ExprSet &symbols) const;
  std::vector<Expr> all() const;

private:
  std::vector<std::pair<Expr, ExprSet>> entries;
};

/// The condition, taking for granted each test of an opaque value that has nothing to do with
/// `relevant`: the host may well pass it, and whether it does has no bearing on the witness.
Expr withoutUnrelatedTests(Expr condition, const ExprSet &relevant);

} // namespace indexlint::prover
