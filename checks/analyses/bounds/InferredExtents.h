#pragma once

#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/inspection/Rounding.h"

#include <optional>
#include <set>
#include <vector>

namespace indexlint::analyses {

/// Bounds for the buffers of one launch that have no allocation in sight. Where the grid is rounded
/// up from an extent, an access that follows the grid past it lacks a guard.
class InferredExtents {
public:
  explicit InferredExtents(Inspection &inspection);

  /// Offers the access's overruns, an axis at a time, until `take` returns true.
  void findOverruns(const Access &access, llvm::function_ref<bool(Overrun)> take);

private:
  std::optional<Overrun> findOverrun(const Access &access, unsigned axis, const Tiling &tiling);
  bool isGuardedByOtherSizes(const Access &access, unsigned axis, const Rounding &rounding) const;
  bool isGuardedByLargerCount(const Access &access, unsigned axis, const Rounding &rounding,
                              const prover::Witness &witness) const;
  bool isLikelyPadding(const Access &access, unsigned axis, Expr extent) const;
  bool admitsHalo(const Access &access, unsigned axis, const prover::Question &overshoots,
                  Expr isFurther);

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
  /// The buffers that a guard has shown to reach past the extent.
  std::set<BufferId> bordered;
  std::set<std::vector<prover::FormulaId>> fruitless;
};

} // namespace indexlint::analyses
