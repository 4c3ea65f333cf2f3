#include "tool/report/Report.h"

#include <algorithm>
#include <tuple>

namespace indexlint {

void Report::sortFindings() {
  std::ranges::stable_sort(findings, {}, [](const ReportedFinding &reported) {
    return std::tie(reported.finding.place, reported.finding.rule);
  });
}

} // namespace indexlint
