#include "checks/analyses/inspection/Inspection.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkUnboundedGrid(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const unsigned axis : {1U, 2U}) {
    const Expr blocks = launch.grid[axis];
    prover::Question question{blocks > kMaxGridExtent[axis] && blocks <= INT32_MAX, {}};
    question.assumesValidLaunch = false;
    const std::optional<Witness> witness =
        blocks.range().hi > kMaxGridExtent[axis] &&
                inspection.mayAsk(launch.kernel->range, launch.range)
            ? inspection.extremeProver().ask(question).witness
            : std::nullopt;
    if (!witness)
      continue;
    Finding &finding =
        inspection.report({analyses::doubtsOf(*witness).with(Doubt::ExtremeSize),
                           launch.gridRange.isValid() ? launch.gridRange : launch.range,
                           text("nothing keeps grid.{0} within its limit of {1}", kAxisNames[axis],
                                kMaxGridExtent[axis]),
                           *witness,
                           {blocks},
                           {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt}});
    inspection.note(finding, launch.range,
                    text("{0}it is {1} and the launch is refused",
                         analyses::withValues(finding.witness), (*witness)[blocks]));
    inspection.help(finding, launch.range,
                    "put this size on x, clamp it and loop in the kernel, or assert its limit");
    finding.cause += kAxisNames[axis];
  }
}

} // namespace indexlint::rules
