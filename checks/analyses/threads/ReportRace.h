#pragma once

#include "checks/analyses/threads/Collisions.h"

namespace indexlint::analyses {

/// `lack` ends the headline, as in "no barrier between".
Finding &reportRace(Inspection &inspection, const Access &write, const Access &read,
                    const Collision &collision, llvm::StringRef lack);

} // namespace indexlint::analyses
