#include "checks/rules/CheckLaunch.h"

#include "checks/rules/Inspection.h"
#include "checks/rules/MakeReplay.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {

llvm::StringRef causeOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::UnknownSize:
    return "no allocation in sight";
  case Verdict::OpaqueIndex:
    return "index is read from memory or not modelled";
  case Verdict::OpaqueSize:
    return "size of the buffer or launch is not modelled";
  case Verdict::OpaqueCondition:
    return "depends on a condition that is not modelled";
  case Verdict::DependsOnParameters:
    return "depends on what the caller passes";
  case Verdict::OutOfWork:
    return "limit on work";
  case Verdict::TooHard:
    return "no proof and no witness";
  case Verdict::LaunchFails:
    return "the launch itself is wrong";
  case Verdict::Proved:
  case Verdict::Refuted:
    break;
  }
  return "";
}

Place placeOf(SourceRange range, llvm::ArrayRef<std::string> files) {
  return {files[range.file], range.line, range.column, range.length};
}

LaunchReport checkLaunch(const Launch &launch, llvm::ArrayRef<std::string> files, Solver &solver,
                         const CheckOptions &options) {
  Inspection inspection(launch, files, solver, options);
  for (const Rule &rule : ruleTable()) {
    if (inspection.isSelected(rule.info.name) && !inspection.isLaunchWrong) {
      inspection.currentRule = rule.info.name;
      rule.check(inspection);
    }
  }
  LaunchReport report;
  if (inspection.isLaunchWrong) {
    for (const Access &access : launch.accesses)
      report.verdicts[access.range] = Verdict::LaunchFails;
  } else {
    report.verdicts = inspection.bounds().verdicts;
  }
  for (Finding &finding : inspection.findings) {
    if (finding.severity != Severity::Note || options.isPedantic)
      report.findings.push_back(std::move(finding));
  }
  if (options.wantsQuietReplay && report.findings.empty()) {
    if (const std::optional<Witness> run = inspection.prover.typicalRun())
      report.quietReplay = makeReplay(launch, files, *run, {});
  }
  return report;
}

} // namespace indexlint
