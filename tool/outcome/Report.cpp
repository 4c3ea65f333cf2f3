#include "tool/outcome/Report.h"

#include <algorithm>
#include <tuple>

namespace indexlint::outcome {

void Report::sortFindings() {
  std::ranges::stable_sort(findings, {}, [](const ReportedFinding &reported) {
    return std::tie(reported.finding.place, reported.finding.rule);
  });
}

} // namespace indexlint::outcome
