#include "checks/rules/CheckLaunch.h"

#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/analyses/threads/Collisions.h"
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

} // namespace

analyses::LaunchReport LaunchChecker::check(const Launch &launch,
                                            llvm::ArrayRef<std::string> files) {
  Inspection inspection(launch, files, solver, budget, options);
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
    // What rests on the extents of an assumed launch says nothing of the real ones.
    if (launch.is(LaunchKind::Assumed) &&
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
      (launch.block.volume() + launch.dynamicSharedBytes).has(Traits::contractual());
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
