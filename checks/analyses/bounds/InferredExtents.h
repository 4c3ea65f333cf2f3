#pragma once

#include "checks/analyses/policy/Extents.h"

#include <optional>
#include <set>
#include <vector>

namespace indexlint::analyses {

/// Bounds for the buffers of one launch that have no allocation in sight: they end where the code
/// says that their positions do.
class InferredExtents {
public:
  explicit InferredExtents(Inspection &inspection) : inspection(inspection) {}

  /// Offers the access's overruns, an extent at a time, until `take` returns true.
  void findOverruns(const Access &access, llvm::function_ref<bool(Overrun)> take);

private:
  std::optional<Overrun> findOverrun(const Access &access, const StatedExtent &stated);

  Inspection &inspection;
  /// The buffers that a guard has shown to reach past the extent.
  std::set<BufferId> longer;
  std::set<std::vector<prover::FormulaId>> fruitless;
};

} // namespace indexlint::analyses
