#pragma once

#include "checks/analyses/inspection/Inspection.h"
#include "checks/model/symbolic/Limits.h"

namespace indexlint::analyses {

/// Reports the most severe of the limits that the launch can break; of equals, the first.
void reportBrokenLimit(Inspection &inspection, llvm::ArrayRef<Limit> limits);

} // namespace indexlint::analyses
