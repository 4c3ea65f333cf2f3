#include "tool/ExitStatus.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {

ExitStatus exitStatusOf(const Report &report, bool isStrict) {
  const auto isError = [](const Problem &problem) { return problem.severity == Severity::Error; };
  if (llvm::any_of(report.problems, isError) || (isStrict && !report.census.isComplete()))
    return ExitStatus::Trouble;
  const auto isNote = [](const ReportedFinding &reported) {
    return reported.finding.severity == Severity::Note;
  };
  return llvm::all_of(report.findings, isNote) ? ExitStatus::Clean : ExitStatus::Findings;
}

} // namespace indexlint
