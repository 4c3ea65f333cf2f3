#include "checks/analyses/launch/Limits.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkBlockTooLarge(Inspection &inspection) {
  analyses::reportBrokenLimit(inspection, blockLimitsOf(inspection.launch));
}

} // namespace indexlint::rules
