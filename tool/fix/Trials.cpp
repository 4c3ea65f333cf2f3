#include "tool/fix/Trials.h"

#include "checks/model/symbolic/BoundsVerdict.h"
#include "checks/support/files/Paths.h"

namespace indexlint::fix {
namespace {

/// The accesses that got no answer, among which a finding could vanish without a cure. Those of a
/// launch that fails count too, since curing the launch is what first puts them to the prover.
uint64_t abandoned(const Census &census) {
  uint64_t count = 0;
  for (const BoundsVerdict verdict :
       {BoundsVerdict::OutOfWork, BoundsVerdict::TooHard, BoundsVerdict::LaunchFails})
    if (const auto entry = census.undecidedByCause.find(causeOf(verdict).str());
        entry != census.undecidedByCause.end())
      count += entry->second;
  return count;
}

} // namespace

bool understandsLess(const Verdict &after, const Verdict &before) {
  return after.problems > before.problems ||
         after.census.incompleteFiles > before.census.incompleteFiles ||
         after.census.parseErrors > before.census.parseErrors ||
         after.census.skippedLaunches.size() > before.census.skippedLaunches.size() ||
         after.census.launches < before.census.launches ||
         abandoned(after.census) > abandoned(before.census);
}

std::vector<const Finding *> objectionsTo(const Verdict &after, const Verdict &before,
                                          const std::set<Identity> &targets) {
  std::vector<const Finding *> objections;
  for (const auto &[identity, finding] : after.findings) {
    const auto earlier = before.findings.find(identity);
    if (targets.contains(identity) || earlier == before.findings.end() ||
        finding.severity > earlier->second.severity)
      objections.push_back(&finding);
  }
  return objections;
}

Identity Trials::identify(const Finding &finding, const Patch &patch) {
  return {finding.rule, finding.kernel, support::canonicalPath(finding.place.file),
          sources.placeBefore(finding.place, patch).line};
}

Verdict Trials::analyse(const Patch &patch, const Subject &subject) {
  llvm::Expected<outcome::Report> report = relint(
      sources.textsWith(patch), subject ? llvm::ArrayRef(*subject) : llvm::ArrayRef<std::string>());
  if (!report) {
    failure = llvm::toString(report.takeError());
    return {};
  }
  Verdict verdict{{}, std::move(report->census), report->problems.size()};
  for (const outcome::ReportedFinding &reported : report->findings)
    if (reported.finding.severity != Severity::Note)
      verdict.findings.try_emplace(identify(reported.finding, patch), reported.finding);
  return verdict;
}

const Verdict &Trials::unchanged(const Subject &subject) {
  if (!verdicts.contains(subject))
    verdicts[subject] = analyse({}, subject);
  return verdicts[subject];
}

} // namespace indexlint::fix
