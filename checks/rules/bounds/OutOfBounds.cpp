#include "checks/analyses/bounds/ReportOverruns.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkOutOfBounds(Inspection &inspection) {
  analyses::reportOverruns(
      inspection,
      [](const analyses::Overrun &overrun) {
        return !overrun.lacksGuard() && !overrun.passesGuard();
      },
      [&](Finding &finding, const analyses::Overrun &overrun) {
        if (overrun.isBeforeStart)
          inspection.help(finding, overrun.access->range, "skip or clamp the indices below 0");
        else if (inspection.launch.bufferOf(*overrun.access).isDynamicShared && !overrun.subobject)
          inspection.help(finding, inspection.launch.range,
                          "pass the bytes that the kernel uses as the launch's third argument");
        else
          inspection.help(finding, overrun.access->range,
                          "size the array for the largest index, or bound the index by its size");
      });
}

} // namespace indexlint::rules
