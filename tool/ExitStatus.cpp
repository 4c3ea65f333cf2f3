#include "tool/ExitStatus.h"

#include "tool/gate/RuleSelection.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {

ExitStatus exitStatusOf(const Report &report, bool isStrict, std::optional<Severity> failLevel) {
  const auto isError = [](const Problem &problem) { return problem.severity == Severity::Error; };
  if (llvm::any_of(report.problems, isError) || (isStrict && !report.census.isComplete()))
    return ExitStatus::Trouble;
  const auto fails = [&](const ReportedFinding &reported) {
    return failLevel && reported.finding.severity >= *failLevel &&
           !isAboutSpeed(reported.finding.rule);
  };
  return llvm::any_of(report.findings, fails) ? ExitStatus::Findings : ExitStatus::Clean;
}

} // namespace indexlint
