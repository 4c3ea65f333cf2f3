#include "checks/analyses/launch/Limits.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

void checkGridBarriers(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const Barrier &barrier : launch.barriers) {
    if (barrier.scope != Scope::Grid || !inspection.mayAsk(barrier.range, launch.range))
      continue;
    const Expr isReached = launch.dynamicSharedBytes.pool().allOf(barrier.path);
    if (const std::optional<Witness> witness = inspection.prover.ask({isReached, {}}).witness) {
      Finding &finding =
          inspection.report({analyses::doubtsOf(*witness),
                             barrier.range,
                             "the grid synchronises here, but its launch is not cooperative",
                             *witness,
                             barrier.path,
                             {Replay::Fault::None, {barrier.range}, nullptr, std::nullopt}});
      return inspection.help(finding, launch.range, "launch it with cudaLaunchCooperativeKernel");
    }
  }
}

} // namespace

void checkInvalidLaunch(Inspection &inspection) {
  analyses::reportBrokenLimit(inspection, otherLimitsOf(inspection.launch));
  if (!inspection.launch.mayBeCooperative)
    checkGridBarriers(inspection);
}

} // namespace indexlint::rules
