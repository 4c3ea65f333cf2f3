#include "tool/report/Assumptions.h"

#include "checks/analyses/inspection/Triage.h"

#include "llvm/ADT/StringExtras.h"

namespace indexlint::report {

std::optional<std::string> assumptionsOf(const Finding &finding) {
  if (finding.doubts.isEmpty())
    return std::nullopt;
  std::vector<std::string> parts;
  for (const analyses::DoubtInfo &info : analyses::infosOf(finding.doubts))
    parts.push_back(info.meaning.str() + " (" + info.name.str() + ")");
  return llvm::join(parts, "; ");
}

} // namespace indexlint::report
