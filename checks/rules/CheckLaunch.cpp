#include "checks/rules/CheckLaunch.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

using analyses::Inspection;
using prover::Witness;

bool appliesTo(const Rule &rule, const Launch &launch) {
  // A kernel that never asks which thread it is may be meant for blocks of one.
  return llvm::is_contained(rule.coverage.kinds, launch.kind) &&
         (!launch.is(LaunchKind::Assumed) || !rule.coverage.comparesThreads ||
          analyses::coordinatesUsedBy(launch).hasAny(Traits::threadIdx(0)));
}

bool isShown(const Finding &finding, bool isPedantic) {
  return finding.severity > Severity::Note || isPedantic || isAboutSpeed(finding.rule);
}

void addWitnessedAccesses(Finding &finding, const Launch &launch, llvm::ArrayRef<std::string> files,
                          const Witness &witness) {
  std::set<Place> places(finding.replay.sites.begin(), finding.replay.sites.end());
  for (const Place &place : faultyPlacesOf(finding))
    places.insert(place);
  finding.accesses = analyses::witnessedAccesses(launch, files, witness, llvm::to_vector(places));
}

/// Whether the host tests that the size is a multiple of something that is not modelled.
bool isTestedForMultiple(const Launch &whole, Expr size) {
  return llvm::any_of(conjunctsOf(whole.facts), [&](Expr fact) {
    if (!fact.is(Operator::Equal) || !fact.operand(1).isConstant(0))
      return false;
    const Expr rest = fact.operand(0).core();
    return rest.is(Operator::Remainder) && rest.operand(1).has(SymbolKind::Opaque) &&
           rest.operand(0).core() == size.core();
  });
}

/// Whether the host is proved never to give the launch the witness's sizes. Of those that the cut
/// has made, any value as ragged as the witness's will do.
bool isRuledOut(const Launch &cut, const Launch &whole, const Witness &witness,
                prover::Solver &solver) {
  if (llvm::any_of(witness.needs, [&](Expr size) {
        return isTestedForMultiple(whole, cut.originals.lookup_or(size, size));
      }))
    return true;
  std::vector<Expr> pins{whole.dynamicSharedBytes.pool().boolean(true)};
  for (const Expr size : witness.needs)
    if (const auto original = cut.originals.find(size); original == cut.originals.end())
      pins.front() = pins.front() && equal(size, witness[size]);
    else if (const Int value = witness[size]; original->second.type().isInteger() &&
                                              !size.type().isBool() && value > 0 &&
                                              value % kWarpSize != 0)
      pins.push_back(!equal(original->second % (2 * (value & -value)), 0));
  prover::Prover prover(whole, solver);
  return llvm::any_of(pins, [&](Expr pin) { return prover.isImpossible({pin, {}, false}); });
}

} // namespace

analyses::LaunchReport LaunchChecker::check(const Launch &launch,
                                            llvm::ArrayRef<std::string> files) {
  Inspection inspection(launch, files, solver, budget, options);
  return runRules(inspection, files);
}

std::optional<Launch> LaunchChecker::cutOut(const Launch &launch,
                                            const analyses::LaunchReport &inContext) {
  const auto isFault = [](const Finding &finding) {
    return finding.severity > Severity::Note && findRule(finding.rule)->group == RuleGroup::Default;
  };
  if (launch.isShapePassedIn())
    openShapes.insert(launch.chevrons);
  const bool isPrepared = launch.is(LaunchKind::Prepared);
  if ((!launch.is(LaunchKind::Written) && !isPrepared) ||
      (launch.isTruncated && launch.accesses.empty()) ||
      llvm::any_of(inContext.findings, isFault) ||
      judgedAlone.contains({launch.chevrons, launch.kernel, launch.kind}) ||
      budgetAlone.shareOf({launch.kernel->range, RuleGroup::Default}).perRule == 0 ||
      !(isPrepared ? openShapes.contains(launch.chevrons) : analyses::isWorthCutting(launch)))
    return std::nullopt;
  judgedAlone.emplace(launch.chevrons, launch.kernel, launch.kind);
  return analyses::Cutter().cut(launch);
}

analyses::LaunchReport LaunchChecker::checkAlone(const Launch &cut, const Launch &whole,
                                                 const analyses::LaunchReport &inContext,
                                                 llvm::ArrayRef<std::string> files) {
  Inspection inspection(cut, files, solver, budgetAlone, options);
  for (const auto &[range, verdict] : inContext.verdicts)
    if (verdict == BoundsVerdict::Proved)
      inspection.proved.insert(range);
  analyses::LaunchReport all = runRules(inspection, files);
  analyses::LaunchReport kept;
  for (auto [finding, evidence] : llvm::zip_equal(all.findings, all.evidence)) {
    const Witness &witness = evidence.witness;
    if (llvm::any_of(witness.needs, [&](Expr size) { return cut.originals.contains(size); }))
      analyses::addDoubts(finding, Doubt::UnreadSize);
    analyses::addDoubts(finding, Doubt::HostBranch);
    if (finding.severity == Severity::Note ||
        (!finding.doubts.has(Doubt::ExtremeSize) && isRuledOut(cut, whole, witness, solver)))
      continue;
    for (const SourceRange site : evidence.expectation.sites)
      if (const auto verdict = all.verdicts.find(site);
          verdict != all.verdicts.end() && verdict->second == BoundsVerdict::Refuted)
        kept.verdicts.insert(*verdict);
    kept.findings.push_back(std::move(finding));
    kept.evidence.push_back(std::move(evidence));
  }
  return kept;
}

analyses::LaunchReport LaunchChecker::runRules(Inspection &inspection,
                                               llvm::ArrayRef<std::string> files) {
  const Launch &launch = inspection.launch;
  for (const Rule &rule : ruleTable()) {
    if (rule.check != nullptr && inspection.isSelected(rule.info.name) &&
        !inspection.isLaunchWrong && appliesTo(rule, launch)) {
      inspection.begin(rule.info);
      if (rule.coverage.isAlwaysChecked || !inspection.isOutOfWork())
        rule.check(inspection);
    }
  }
  analyses::LaunchReport report;
  if (inspection.isLaunchWrong) {
    for (const Access &access : launch.accesses) {
      report.verdicts[access.range] = BoundsVerdict::LaunchFails;
      report.beyondContract.insert(access.range);
    }
  } else {
    report.verdicts = analyses::boundsOf(inspection).verdicts;
    report.beyondContract = analyses::boundsOf(inspection).beyondContract;
  }
  for (auto [finding, evidence] : llvm::zip_equal(inspection.findings, inspection.evidence)) {
    // What rests on the extents of an assumed launch says nothing of the real ones, nor of
    // those that its kernel makes.
    if ((launch.is(LaunchKind::Assumed) ||
         (launch.is(LaunchKind::Written) && launch.entry == nullptr)) &&
        evidence.witness.basis.hasAny(Traits::of(SymbolKind::Device)))
      continue;
    // Only now, since these are the same for all that a rule might have grouped.
    analyses::addDoubts(finding, analyses::doubtsOfReaching(launch, evidence.witness,
                                                            evidence.expectation.fault !=
                                                                Replay::Fault::RefusedLaunch));
    if (isShown(finding, options.isPedantic)) {
      if (options.witnessesAccesses)
        addWitnessedAccesses(finding, launch, files, evidence.witness);
      if (launch.entry != nullptr)
        finding.entry = launch.entry->linkName;
      for (const uint32_t file : launch.usedFiles)
        finding.usedFiles.push_back(files[file]);
      report.findings.push_back(std::move(finding));
      report.evidence.push_back(std::move(evidence));
    }
  }
  // A run at a made-up block, or amount of shared memory, would show only that it was made up.
  const bool isShapeOpen =
      analyses::mayObeyContract(launch.block.volume() + launch.dynamicSharedBytes);
  if (options.wantsQuietReplay && !isShapeOpen && launch.is(LaunchKind::Written) &&
      std::ranges::all_of(report.findings, isAboutSpeed, &Finding::rule)) {
    if (const std::optional<Witness> run = inspection.prover.typicalRun()) {
      report.quietReplay = analyses::makeReplay(launch, files, *run, {});
      report.quietReplay->hasChosenSizes = analyses::restsOnChosenSizes(launch, *run);
    }
  }
  inspection.settle();
  return report;
}

} // namespace indexlint::rules
