#include "checks/analyses/inspection/Inspection.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkUncheckedPrecondition(Inspection &inspection) {
  for (const auto &[finding, parameter] : inspection.brokenContracts) {
    // That a size is positive goes without saying, and a launch limit is unbounded-grid's concern.
    if (finding->replay.fault == Replay::Fault::RefusedLaunch && finding->rule != "block-too-large")
      continue;
    finding->cause = text("{0} {1}:{2} {3}", inspection.currentRule, finding->replay.launch.file,
                          finding->replay.launch.line, finding->kernel);
    finding->message =
        text("the launch is right only for some values of '{0}', which nothing checks: {1}",
             parameter.name(), finding->message);
    inspection.adopt(*finding);
    inspection.help(*finding, inspection.launch.range,
                    text("assert what '{0}' must be before the launch", parameter.name()));
  }
}

} // namespace indexlint::rules
