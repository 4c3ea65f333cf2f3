#include "checks/rules/CheckLaunch.h"

#include "checks/rules/Collisions.h"
#include "checks/rules/Inspection.h"
#include "checks/rules/MakeReplay.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

bool isAboutSpeed(const Finding &finding) {
  return findRule(finding.rule)->group == RuleGroup::Speed;
}

bool holdsUnderAnyLaunch(const Rule &rule, const Launch &launch) {
  if (llvm::is_contained({checkMissingGuard, checkWrongGuard, checkOutOfBounds}, rule.check))
    return true;
  // A kernel that never asks which thread it is may be meant for blocks of one.
  return llvm::is_contained({checkOverlappingWrites, checkDivergentBarrier, checkSharedRace},
                            rule.check) &&
         coordinatesUsedBy(launch).hasAny(Traits::threadIdx(0));
}

/// These go on however often a kernel recurs.
bool isAlwaysChecked(const Rule &rule) {
  return llvm::is_contained({checkSwappedLaunch, checkBlockTooLarge, checkInvalidLaunch,
                             checkMissingGuard, checkWrongGuard, checkOutOfBounds,
                             checkUncheckedPrecondition},
                            rule.check);
}

} // namespace

llvm::StringRef causeOf(BoundsVerdict verdict) {
  switch (verdict) {
  case BoundsVerdict::UnknownSize:
    return "no allocation in sight";
  case BoundsVerdict::OpaqueIndex:
    return "index is read from memory or not modelled";
  case BoundsVerdict::OpaqueSize:
    return "size of the buffer or launch is not modelled";
  case BoundsVerdict::OpaqueCondition:
    return "depends on a condition that is not modelled";
  case BoundsVerdict::DependsOnParameters:
    return "depends on what the caller passes";
  case BoundsVerdict::OutOfWork:
    return "limit on work";
  case BoundsVerdict::TooHard:
    return "no proof and no witness";
  case BoundsVerdict::LaunchFails:
    return "the launch itself is wrong";
  case BoundsVerdict::Proved:
  case BoundsVerdict::Refuted:
    break;
  }
  return "";
}

Place placeOf(SourceRange range, llvm::ArrayRef<std::string> files) {
  return {files[range.file], range.line, range.column, range.length};
}

LaunchReport LaunchChecker::check(const Launch &launch, llvm::ArrayRef<std::string> files) {
  Inspection inspection(launch, files, solver, budget, options);
  for (const Rule &rule : ruleTable()) {
    if (inspection.isSelected(rule.info.name) && !inspection.isLaunchWrong &&
        (!launch.isAssumed || holdsUnderAnyLaunch(rule, launch))) {
      inspection.begin(rule.info);
      if (isAlwaysChecked(rule) || !inspection.isOutOfWork())
        rule.check(inspection);
    }
  }
  LaunchReport report;
  if (inspection.isLaunchWrong) {
    for (const Access &access : launch.accesses)
      report.verdicts[access.range] = BoundsVerdict::LaunchFails;
  } else {
    report.verdicts = inspection.bounds().verdicts;
  }
  for (auto [finding, evidence] : llvm::zip_equal(inspection.findings, inspection.evidence)) {
    // What rests on the extents of an assumed launch says nothing of the real ones.
    if (launch.isAssumed && evidence.witness.basis.hasAny(Traits::of(SymbolKind::Device)))
      continue;
    if (finding.severity != Severity::Note || options.isPedantic || isAboutSpeed(finding)) {
      report.findings.push_back(std::move(finding));
      report.evidence.push_back(std::move(evidence));
    }
  }
  if (options.wantsQuietReplay && !launch.isAssumed &&
      llvm::all_of(report.findings, isAboutSpeed)) {
    if (const std::optional<Witness> run = inspection.prover.typicalRun())
      report.quietReplay = makeReplay(launch, files, *run, {});
  }
  inspection.settle();
  return report;
}

} // namespace indexlint
