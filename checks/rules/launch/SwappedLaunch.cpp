#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/launch/SwapSigns.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

/// An overrun that would be gone with the arguments the other way round.
const analyses::Overrun *overrunCuredBySwap(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  Launch swapped = launch;
  std::swap(swapped.grid, swapped.block);
  Rewriter swap([&](Expr node) -> std::optional<Expr> {
    if (node.is(ExprKind::BlockDim) || node.is(ExprKind::GridDim))
      return (node.is(ExprKind::BlockDim) ? swapped.block : swapped.grid)[node.index()];
    return node.is(ExprKind::Symbol) ? std::optional(node) : std::nullopt;
  });
  prover::Solver solver;
  prover::Prover prover(swapped, solver);
  const analyses::Overrun *cured = nullptr;
  for (const std::vector<analyses::Overrun> &group : analyses::boundsOf(inspection).causes) {
    for (const analyses::Overrun &overrun : group) {
      if (!prover.isImpossible({swap(overrun.question.claim), swap(overrun.question.conditions)}))
        return nullptr;
    }
    if (cured == nullptr && analyses::isFirm(group.front().doubts))
      cured = &group.front();
  }
  return cured;
}

std::optional<analyses::Judged> refusal(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::Question question{
      launch.block.volume() > launch.kernel->maxThreads.value_or(kMaxThreadsPerBlock), {}};
  question.assumesValidLaunch = false;
  const std::optional<Witness> witness = inspection.prover.ask(question).witness;
  if (!witness)
    return std::nullopt;
  // No contract keeps a count of blocks small.
  const Doubts doubts = launch.grid.volume().isConstant()
                            ? analyses::doubtsAllowing(*witness, launch.block.volume())
                            : analyses::doubtsOf(*witness);
  return analyses::isFirm(doubts) ? std::optional(analyses::Judged{*witness, doubts})
                                  : std::nullopt;
}

void report(Inspection &inspection, llvm::StringRef evidence, Doubts doubts, const Witness &witness,
            const analyses::Expectation &expectation) {
  const Launch &launch = inspection.launch;
  Finding &finding = inspection.report({doubts,
                                        launch.range,
                                        text("grid and block are swapped: {0}", evidence),
                                        witness,
                                        {launch.block.volume(), launch.grid.volume()},
                                        expectation});
  if (expectation.access != nullptr) {
    finding.witness.threads = {inspection.thread(witness)};
    inspection.note(finding, expectation.access->range,
                    text("so {0} is out of bounds here",
                         analyses::describe(finding.witness.threads.front(), finding.witness)));
  } else {
    inspection.note(finding, launch.blockRange,
                    analyses::withValues(finding.witness) +
                        (expectation.fault == Replay::Fault::RefusedLaunch
                             ? "the block is too large and the kernel never runs"
                             : "the launch happens to be legal"));
  }
  inspection.help(finding, launch.range,
                  "write <<<grid, block>>>: the number of blocks comes first");
  inspection.remedy(finding, Remedy::Kind::SwapArguments, {launch.gridRange, launch.blockRange});
  inspection.isLaunchWrong = true;
}

} // namespace

// The code shows a sign of a swap. The weaker that is, the more the launch must go wrong for it.
void checkSwappedLaunch(Inspection &inspection) {
  using enum analyses::SwapProof;
  const auto [evidence, needs] = analyses::signOfSwap(inspection);
  if (needs == Impossible)
    return;
  if (const std::optional<analyses::Judged> refused = refusal(inspection)) {
    if (needs <= AnyFault)
      report(inspection, evidence, refused->doubts, refused->witness,
             {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt});
  } else if (const analyses::Overrun *overrun = overrunCuredBySwap(inspection)) {
    report(inspection, evidence, overrun->doubts, overrun->witness,
           {Replay::Fault::OutOfBounds, {overrun->access->range}, overrun->access, std::nullopt});
  } else if (const auto run = needs == Nothing ? inspection.prover.typicalRun() : std::nullopt) {
    report(inspection, evidence, Doubt::GuessedIntent, *run, {});
  }
}

} // namespace indexlint::rules
