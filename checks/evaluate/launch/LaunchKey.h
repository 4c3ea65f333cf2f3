#pragma once

#include "checks/evaluate/machine/Memory.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint::evaluate {

/// The hashes are equal for launches in which all that the kernel can read is the same, but for
/// which unknowns and objects stand there.
struct LaunchKey {
  size_t ofValues = 0;
  size_t withFacts = 0;
  /// What stands in the values, in the order in which it is met.
  std::vector<Expr> unknowns;
  std::vector<std::pair<ObjectId, const Contents *>> objects;
};

LaunchKey keyOf(const Launch &launch, const std::map<ObjectId, Expr> &statedExtents, Memory &memory,
                const Store &store);

} // namespace indexlint::evaluate
