#pragma once

#include "checks/evaluate/machine/Memory.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint::evaluate {

/// Equal for launches in which all that the kernel can read is the same, but for which unknowns and
/// buffers stand there.
size_t keyOf(const Launch &launch, const std::map<ObjectId, Expr> &statedExtents, Memory &memory,
             const Store &store);

} // namespace indexlint::evaluate
