#include "tool/outcome/Relocate.h"

#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace indexlint::outcome {
namespace {

class Mover {
public:
  explicit Mover(const embedded::Hosts &hosts) : hosts(hosts) {}

  template <typename... Parts> void all(Parts &...parts) const { (move(parts), ...); }

private:
  template <typename Item> void move(std::vector<Item> &items) const {
    for (Item &item : items)
      move(item);
  }
  template <typename Item> void move(std::optional<Item> &item) const {
    if (item)
      move(*item);
  }
  void move(Place &place) const { place = hosts.placeInHost(place); }
  void move(Remark &remark) const { move(remark.place); }
  void move(std::pair<Remark, uint64_t> &counted) const { move(counted.first); }
  void move(Contract::Clause &clause) const { move(clause.place); }
  void move(Contract &contract) const { all(contract.place, contract.clauses); }
  void move(ReplayAccount &account) const {
    all(account.runs, account.covered, account.neverLaunched);
  }

  void move(Problem &problem) const {
    move(problem.remark);
    if (const std::optional<std::string> cell = hosts.cellAt(problem.remark.place))
      problem.remark.message += " (" + *cell + ")";
  }

  void move(QuietRun &run) const {
    move(run.verification, run.replay.unit);
    move(run.replay.launch);
  }

  void move(ReportedFinding &reported) const {
    Finding &finding = reported.finding;
    if (reported.verification)
      move(*reported.verification, finding.replay.unit);
    all(finding.place, finding.related, finding.further, finding.help, finding.replay.launch,
        finding.replay.sites);
    if (const std::optional<std::string> cell = hosts.cellAt(finding.place))
      finding.related.insert(finding.related.begin(), {finding.place, "in " + *cell});
  }

  /// Its message counts the lines of the file that was compiled.
  void move(runtime::Verification &verification, const std::string &unit) const {
    if (verification.observed)
      move(verification.observed->place);
    if (!support::isEmbedded(unit))
      return;
    constexpr llvm::StringLiteral kWord = "line ";
    std::string message;
    llvm::StringRef rest = verification.message;
    for (size_t at = rest.find(kWord); at != llvm::StringRef::npos; at = rest.find(kWord)) {
      message += rest.take_front(at + kWord.size());
      rest = rest.drop_front(at + kWord.size());
      if (uint32_t line = 0; !rest.consumeInteger(10, line))
        message += std::to_string(hosts.placeInHost({unit, line, 1}).line);
    }
    verification.message = message + rest.str();
  }

  const embedded::Hosts &hosts;
};

} // namespace

void moveToHosts(Report &report) {
  if (!report.hosts || report.hosts->all().empty())
    return;
  Mover(*report.hosts)
      .all(report.findings, report.quietRuns, report.replay, report.problems, report.contracts,
           report.uncompared, report.census.readingErrors, report.census.skippedLaunches);
  // One string may be part of several modules.
  std::set<std::tuple<Place, Place, std::string, std::string>> findings;
  llvm::erase_if(report.findings, [&](const ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    return support::isHost(finding.place.file) &&
           !findings.emplace(finding.place, finding.replay.launch, finding.rule, finding.kernel)
                .second;
  });
  std::set<Problem> problems;
  llvm::erase_if(report.problems,
                 [&](const Problem &each) { return !problems.insert(each).second; });
  report.sortFindings();
}

} // namespace indexlint::outcome
