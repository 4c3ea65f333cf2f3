#include "tool/outcome/Report.h"

#include <algorithm>
#include <tuple>

namespace indexlint::outcome {

void Report::sortFindings() {
  std::ranges::stable_sort(findings, {}, [](const ReportedFinding &reported) {
    return std::tie(reported.finding.place, reported.finding.rule);
  });
}

std::vector<Problem> uncomparedIn(const Report &report) {
  std::vector<Problem> notes;
  notes.reserve(report.uncompared.size());
  for (const auto &[place, reason] : report.uncompared)
    notes.push_back({{place, "not compared with the base revision: " + reason}, Severity::Note});
  return notes;
}

} // namespace indexlint::outcome
