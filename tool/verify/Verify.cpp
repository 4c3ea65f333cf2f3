#include "tool/verify/Verify.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace indexlint::verify {
namespace {

struct FaultWording {
  const char *rule;
  const char *what;
};

FaultWording wordingOf(const runtime::Observation &observed) {
  switch (observed.fault) {
  case Replay::Fault::OutOfBounds:
    return {"out-of-bounds", "went out of bounds"};
  case Replay::Fault::Overlap:
    return {"overlapping-writes", "wrote one element from two threads"};
  case Replay::Fault::RepeatedWork:
    return {"dimension-mismatch", "made one write from two threads"};
  case Replay::Fault::Race:
    return observed.isInGlobalMemory ? FaultWording{"global-race", "raced on global memory"}
                                     : FaultWording{"shared-race", "raced on shared memory"};
  case Replay::Fault::RefusedLaunch:
    return {"invalid-launch", "was refused"};
  case Replay::Fault::Unwritten:
    return {"uncovered-elements", "left elements unwritten"};
  case Replay::Fault::DivergentBarrier:
    return {"divergent-barrier", "diverged at a barrier"};
  case Replay::Fault::Misaligned:
    return {"misaligned-access", "made a misaligned access"};
  case Replay::Fault::UnsetRead:
    return {"uninitialized-read", "used memory that nothing had written"};
  case Replay::Fault::WarpMask:
    return {"warp-mask", "made a warp call whose mask does not fit its lanes"};
  case Replay::Fault::InvalidPointer:
    return {"invalid-pointer", "used a pointer that kernels cannot"};
  case Replay::Fault::CopyOverrun:
  case Replay::Fault::OutOfPart:
  case Replay::Fault::None:
    break;
  }
  llvm_unreachable("an observation is of a fault");
}

outcome::ReportedFinding findingOf(const outcome::QuietRun &run,
                                   const runtime::Observation &observed) {
  const auto [rule, what] = wordingOf(observed);
  outcome::ReportedFinding reported;
  reported.verification = run.verification;
  Finding &finding = reported.finding;
  finding.rule = rule;
  // The run's sizes may have been chosen, not given by the source.
  finding.doubts = Doubt::ChosenInput;
  finding.severity = analyses::severityOf(RuleGroup::Default, finding.doubts);
  finding.message = "a run of '" + run.replay.kernelName + "' " + what;
  finding.kernel = run.replay.kernelName;
  finding.place = observed.place;
  if (observed.place != run.replay.launch)
    finding.related.push_back({run.replay.launch, "launched here"});
  finding.witness.grid = run.replay.grid;
  finding.witness.block = run.replay.block;
  finding.witness.threads = observed.threads;
  finding.replay = run.replay;
  finding.replay.fault = observed.fault;
  finding.replay.sites = {observed.place};
  return reported;
}

void reportQuietFaults(AdmitFault admit, outcome::Report &report) {
  std::set<std::pair<Place, std::string>> said;
  for (const outcome::ReportedFinding &reported : report.findings)
    if (reported.finding.severity != Severity::Note)
      said.emplace(reported.finding.place, reported.finding.rule);
  for (const outcome::QuietRun &run : report.quietRuns) {
    if (!run.verification.observed)
      continue;
    outcome::ReportedFinding reported = findingOf(run, *run.verification.observed);
    if (!said.contains({reported.finding.place, reported.finding.rule}) &&
        admit(reported.finding)) {
      said.emplace(reported.finding.place, reported.finding.rule);
      report.findings.push_back(std::move(reported));
    }
  }
  report.sortFindings();
}

/// A launch in a header is among the quiet ones of each unit that includes it, and is run once.
void addQuietTrials(llvm::ArrayRef<engine::Unit> units, std::vector<runtime::Trial> &trials) {
  std::set<std::tuple<Place, std::string, Triple, Triple>> seen;
  for (const engine::Unit &unit : units)
    for (const Replay &replay : unit.report.quietLaunches)
      if (seen.emplace(replay.launch, replay.kernelLinkName, replay.grid, replay.block).second)
        trials.push_back(runtime::Trial::ofQuietLaunch(replay));
}

} // namespace

llvm::Expected<std::unique_ptr<runtime::Verifier>>
startVerifier(const runtime::VerifyOptions &options, frontend::Project &project) {
  return runtime::Verifier::start(options, [&project](llvm::StringRef unit) {
    return llvm::expectedToOptional(project.compilationFor(unit));
  });
}

llvm::Error runTrials(runtime::Verifier &verifier, llvm::ArrayRef<engine::Unit> units,
                      AdmitFault admit, outcome::Report &report) {
  std::vector<runtime::Trial> trials;
  std::vector<outcome::ReportedFinding *> tried;
  for (outcome::ReportedFinding &reported : report.findings)
    if (!rules::isAboutSpeed(reported.finding.rule)) {
      trials.push_back(runtime::Trial::ofFinding(reported.finding));
      tried.push_back(&reported);
    }
  addQuietTrials(units, trials);

  llvm::Expected<std::vector<runtime::Verification>> results = verifier.verify(trials);
  if (!results)
    return results.takeError();
  for (auto [index, trial, result] : llvm::enumerate(trials, *results)) {
    if (trial.isQuiet)
      report.quietRuns.push_back({std::move(trial.replay), std::move(result)});
    else
      tried[index]->verification = std::move(result);
  }
  reportQuietFaults(admit, report);
  return llvm::Error::success();
}

} // namespace indexlint::verify
