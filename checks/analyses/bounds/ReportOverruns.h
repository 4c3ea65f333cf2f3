#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// Reports the overruns with this cause, and lets `advise` add the rule's help.
void reportOverruns(Inspection &inspection, llvm::function_ref<bool(const Overrun &)> isWanted,
                    llvm::function_ref<void(Finding &, const Overrun &)> advise);

} // namespace indexlint::analyses
