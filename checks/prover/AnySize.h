#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/Facts.h"
#include "checks/prover/algebra/NormalForm.h"

#include <map>
#include <vector>

namespace indexlint::prover {

/// Sizes at their types' whole ranges, zero and negative ones included. Only the host's checks
/// narrow them, and the two things that every proof assumes: no buffer reaches 2^31 elements, and
/// signed arithmetic does not overflow.
class AnySize {
public:
  using Ranges = llvm::DenseMap<Expr, Interval>;

  explicit AnySize(const Launch &launch);

  /// The premises, with what is assumed of the sizes in them.
  std::vector<Expr> withAssumptions(llvm::ArrayRef<Expr> premises);
  /// For each size in the premises, a range outside of which they cannot hold.
  static Ranges narrowedBy(llvm::ArrayRef<Expr> premises, int64_t &work);
  NormalForm &formFor(const Ranges &ranges);

private:
  const Launch &launch;
  /// The size of each buffer, and the same as if 64 bits could not wrap.
  llvm::DenseMap<Expr, Expr> exactSizes;
  Rewriter withExactSizes;
  Facts assumptions;
  std::map<std::vector<std::tuple<uint32_t, Int, Int>>, NormalForm> forms;
};

} // namespace indexlint::prover
