#pragma once

#include "checks/analyses/policy/Blame.h"
#include "checks/model/symbolic/Limits.h"

// What says that the launcher accepts a size, however large.

namespace indexlint::analyses {

/// The sizes that may break the limit with no caller to blame: a tensor's axis that is taken for
/// the block, or several that the kernel would spread over blocks while the launch packs them into
/// one.
std::vector<Expr> sizesAcceptedDespite(Inspection &inspection, const Limit &limit);

/// Whether the launcher tests or clamps another axis of the grid against the limit of this one.
bool expectsLargeGrid(Inspection &inspection, unsigned axis);

/// Whether the launcher divides a 64-bit count into factors, and this product puts them together
/// again.
bool rebuildsWideCount(Inspection &inspection, Expr product);

/// The sizes that the kernel works off in as many chunks as they need.
std::vector<Expr> sizesTakenInChunks(Inspection &inspection);

/// The doubts of a witness at which a null pointer is used. A kernel that tests the pointer
/// elsewhere has said that it may be null.
Doubts doubtsOfNullUse(Inspection &inspection, const InvalidUse &use,
                       const prover::Witness &witness);

/// Whether the code tests some size for 0, and so expects empty input.
bool expectsEmptyInput(const Launch &launch);

} // namespace indexlint::analyses
