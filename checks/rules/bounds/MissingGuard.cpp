#include "checks/analyses/bounds/Advice.h"
#include "checks/analyses/bounds/ReportOverruns.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

// A thread's position takes it past the end of a buffer, and no test on the way looks at that
// position.
void checkMissingGuard(Inspection &inspection) {
  analyses::reportOverruns(inspection, std::mem_fn(&analyses::Overrun::lacksGuard),
                           [&](Finding &finding, const analyses::Overrun &overrun) {
                             analyses::adviseSmallerGrid(inspection, finding, overrun);
                             analyses::adviseGuard(inspection, finding, overrun);
                           });
}

} // namespace indexlint::rules
