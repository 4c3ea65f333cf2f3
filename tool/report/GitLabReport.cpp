#include "tool/report/GitLabReport.h"

#include "checks/support/bytes/StableHash.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"
#include "checks/support/text/Printable.h"

#include <algorithm>
#include <array>

namespace indexlint::report {
namespace {

using llvm::json::Object;

Object entry(llvm::StringRef check, Severity severity, const std::string &path, uint32_t line,
             llvm::StringRef description, const std::string &fingerprint) {
  constexpr std::array kSeverities{"info", "major", "critical"};
  return Object{{"check_name", check},
                {"description", support::printable(description)},
                {"fingerprint", fingerprint},
                {"severity", kSeverities[static_cast<size_t>(severity)]},
                {"location", Object{{"path", support::validUtf8(path)},
                                    {"lines", Object{{"begin", std::max(line, 1U)}}}}}};
}

} // namespace

void writeGitLab(const outcome::Report &report, llvm::raw_ostream &out) {
  llvm::json::Array entries;
  for (const outcome::ReportedFinding &reported : report.findings) {
    const Finding &finding = reported.finding;
    entries.push_back(entry(finding.rule, finding.severity,
                            support::pathFrom(report.root, finding.place.file), finding.place.line,
                            finding.message + " [" + finding.rule + "]", reported.fingerprint));
  }
  support::UniqueHashes hashes;
  const std::vector<Problem> uncompared = uncomparedIn(report);
  for (const auto &[remark, severity, predatesChange] :
       llvm::concat<const Problem>(report.problems, uncompared)) {
    const std::string path = support::pathFrom(report.root, remark.place.file);
    entries.push_back(entry("cuda-index-lint", severity, path, remark.place.line, remark.message,
                            hashes.next({path, remark.message})));
  }
  support::writeJsonText(out, [&](llvm::json::OStream &json) { json.value(std::move(entries)); });
}

} // namespace indexlint::report
