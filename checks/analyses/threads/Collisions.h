#pragma once

#include "checks/analyses/policy/Blame.h"

#include <optional>
#include <vector>

namespace indexlint::analyses {

using Collision = Judged;

/// Two threads, one at each access, that touch one byte with no barrier between them, and for which
/// `matters` holds. The second access is in the prover's other thread.
std::optional<Collision> findCollision(Inspection &inspection, const Access &first,
                                       const Access &second, Expr matters);

/// Whether every thread stores the same value itself before it reads it.
bool isRepeatedByReader(Inspection &inspection, const Access &write, const Access &read);

/// An update at an index from memory, by more threads than the buffer has cells.
std::optional<Collision> findCrowding(Inspection &inspection, const Access &update);

/// When the two threads may store different values, or lose an update.
Expr mayStoreDifferently(Inspection &inspection, const Access &first, const Access &second);

/// Whether the write stores something computed from what it replaces.
bool isUpdate(Inspection &inspection, const Access &write);

/// The accesses that `isWanted` picks, without those that repeat another's place, path and phase.
std::vector<const Access *> distinctAccesses(Inspection &inspection,
                                             llvm::function_ref<bool(const Access &)> isWanted);

Expr inSameBlock(Inspection &inspection);

/// The unknowns that the kernel's accesses and their values depend on.
Traits coordinatesUsedBy(const Launch &launch);

} // namespace indexlint::analyses
