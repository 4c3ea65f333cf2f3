#include "checks/analyses/bounds/Hardening.h"
#include "checks/analyses/launch/Limits.h"
#include "checks/analyses/policy/AcceptedSizes.h"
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

/// A launcher that tests one axis against 65,535 expects sizes at which the other passes it too.
void checkUntestedAxis(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const unsigned axis : {1U, 2U}) {
    const std::optional<Witness> witness = analyses::expectsLargeGrid(inspection, axis)
                                               ? analyses::findHugeGrid(inspection, axis)
                                               : std::nullopt;
    if (!witness)
      continue;
    Finding &finding = inspection.report(
        {analyses::doubtsAllowing(*witness, launch.grid.volume()).with(Doubt::ExtremeSize),
         launch.gridRange,
         text("grid.{0} of {1} exceeds the limit of {2}, which only grid.{3} is tested for",
              kAxisNames[axis], (*witness)[launch.grid[axis]], kMaxGridExtent[axis],
              kAxisNames[kAxes - axis]),
         *witness,
         {launch.grid[axis]},
         {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt}});
    inspection.note(finding, launch.range,
                    analyses::withValues(finding.witness) + "the launch is refused");
    inspection.help(finding, launch.range,
                    text("test grid.{0} against {1} too", kAxisNames[axis], kMaxGridExtent[axis]));
  }
}

} // namespace

void checkInvalidLaunch(Inspection &inspection) {
  analyses::reportBrokenLimit(inspection, otherLimitsOf(inspection.launch));
  // With unbounded-grid on, that rule speaks of this axis as of all others.
  if (!inspection.isLaunchWrong && !inspection.isSelected("unbounded-grid"))
    checkUntestedAxis(inspection);
  if (!inspection.launch.mayBeCooperative)
    checkGridBarriers(inspection);
}

} // namespace indexlint::rules
