#include "checks/analyses/bounds/Hardening.h"
#include "checks/analyses/policy/AcceptedSizes.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/model/symbolic/ExprWalk.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

namespace {

/// Other sizes go without saying that they are positive, but an empty batch is an ordinary tensor.
void checkEmptyTensor(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Expr blocks = launch.grid.volume();
  for (const Expr size : analyses::callersSizesIn(blocks)) {
    std::optional<Witness> witness =
        size.symbol().isOfTensor && size.range().contains({0, INT32_MAX})
            ? inspection.prover.typicalRun()
            : std::nullopt;
    if (!witness)
      continue;
    witness->values[size] = 0;
    witness->needs = {};
    witness->needs.insert(size);
    if (witness->valueOf(blocks) != 0 ||
        llvm::any_of(launch.facts, [&](Expr fact) { return witness->valueOf(fact) == 0; }))
      continue;
    Finding &finding = inspection.report(
        {analyses::expectsEmptyInput(launch) ? Doubt::UnseenCaller : Doubt::EmptyInput,
         launch.gridRange,
         "an empty tensor gives a grid of 0, and the launch is refused",
         *witness,
         {size},
         {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt}});
    inspection.help(finding, launch.range,
                    text("return before the launch if {0} == 0", size.name()));
    return;
  }
}

} // namespace

void checkUncheckedPrecondition(Inspection &inspection) {
  for (const auto &[finding, parameter] : inspection.brokenContracts) {
    // That a size is positive goes without saying, and a launch limit is unbounded-grid's concern.
    if (finding->replay.fault == Replay::Fault::RefusedLaunch && finding->rule != "block-too-large")
      continue;
    const auto isFault = [&](const Finding &other) {
      return other.cause == finding->cause && other.severity > Severity::Note;
    };
    if (llvm::any_of(inspection.findings, isFault))
      continue;
    // No check can be written for what has no name.
    if (parameter.name().empty())
      continue;
    finding->message =
        text("the launch is right only for some values of '{0}', which nothing checks: {1}",
             parameter.name(), finding->message);
    inspection.adopt(*finding);
    analyses::blameLauncher(inspection, *finding);
    finding->cause += " " + parameter.name().str();
    inspection.help(*finding, inspection.launch.range,
                    parameter.symbol().isOfTensor
                        ? text("add TORCH_CHECK({0} == ...) before the launch", parameter.name())
                        : text("assert what '{0}' must be before the launch", parameter.name()));
  }
  checkEmptyTensor(inspection);
}

} // namespace indexlint::rules
