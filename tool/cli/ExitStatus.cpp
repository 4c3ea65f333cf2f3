#include "tool/cli/ExitStatus.h"

#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::cli {

ExitStatus exitStatusOf(const outcome::Report &report, bool isStrict,
                        std::optional<Severity> failLevel) {
  const auto isError = [](const Problem &problem) { return problem.severity == Severity::Error; };
  const bool isComplete = report.isChangeComplete.value_or(report.census.isComplete()) &&
                          !(report.replay && report.replay->isCutShort);
  if (llvm::any_of(report.problems, isError) || (isStrict && !isComplete))
    return ExitStatus::Trouble;
  const auto fails = [&](const outcome::ReportedFinding &reported) {
    return failLevel && reported.finding.severity >= *failLevel &&
           !rules::isAboutSpeed(reported.finding.rule);
  };
  return llvm::any_of(report.findings, fails) ? ExitStatus::Findings : ExitStatus::Clean;
}

} // namespace indexlint::cli
