#include "checks/analyses/bounds/Hardening.h"
#include "checks/analyses/bounds/SpellSize.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/StringExtras.h"

namespace indexlint::rules {
namespace {

Finding &report(Inspection &inspection, unsigned axis, const Witness &witness) {
  const Launch &launch = inspection.launch;
  Finding &finding =
      inspection.report({analyses::doubtsOf(witness).with(Doubt::ExtremeSize),
                         launch.gridRange.isValid() ? launch.gridRange : launch.range,
                         text("nothing keeps grid.{0} within its limit of {1}", kAxisNames[axis],
                              kMaxGridExtent[axis]),
                         witness,
                         {launch.grid[axis]},
                         {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt}});
  inspection.note(finding, launch.range,
                  text("{0}it is {1} and the launch is refused",
                       analyses::withValues(finding.witness), witness[launch.grid[axis]]));
  analyses::blameLauncher(inspection, finding);
  return finding;
}

} // namespace

void checkUnboundedGrid(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  Finding *finding = nullptr;
  std::vector<std::string> limits;
  for (const unsigned axis : {1U, 2U}) {
    const Expr blocks = launch.grid[axis];
    const std::optional<Witness> witness = analyses::findHugeGrid(inspection, axis);
    if (!witness)
      continue;
    if (finding == nullptr)
      finding = &report(inspection, axis, *witness);
    else
      inspection.note(*finding, launch.range,
                      text("grid.{0} has no limit either", kAxisNames[axis]));
    const std::optional<std::string> spelled = analyses::spellInLauncher(launch, blocks);
    limits.push_back(
        spelled ? text("'{0} <= {1}'", *spelled, kMaxGridExtent[axis])
                : text("that grid.{0} is at most {1}", kAxisNames[axis], kMaxGridExtent[axis]));
  }
  if (finding != nullptr)
    inspection.help(
        *finding, launch.range,
        text("assert {0} before the launch, or put the size on x", llvm::join(limits, " and ")));
}

} // namespace indexlint::rules
