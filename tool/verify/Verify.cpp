#include "tool/verify/Verify.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <set>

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

outcome::ReportedFinding reportOf(const outcome::QuietRun &run,
                                  const runtime::Observation &observed) {
  outcome::ReportedFinding reported;
  reported.verification = run.verification;
  Finding &finding = reported.finding = findingOf(run.replay, observed, "a run");
  // The run's sizes may have been chosen, not given by the source.
  finding.doubts = Doubt::ChosenInput;
  finding.severity = analyses::severityOf(RuleGroup::Default, finding.doubts);
  return reported;
}

void addOldRun(const runtime::Verification &old, runtime::Verification &verification) {
  if (old.verdict == runtime::Verdict::Confirmed) {
    verification.verdict = runtime::Verdict::Inconclusive;
    verification.observed.reset();
    verification.message += "; but the base revision fails too: " + old.message;
  } else if (old.verdict == runtime::Verdict::Inconclusive) {
    verification.message += "; the run of the base revision is inconclusive: " + old.message;
  } else {
    verification.message += "; the base revision runs the same call with no fault";
  }
}

void reportQuietFaults(AdmitFault admit, outcome::Report &report) {
  std::set<std::pair<Place, std::string>> said;
  for (const outcome::ReportedFinding &reported : report.findings)
    if (reported.finding.severity != Severity::Note)
      said.emplace(reported.finding.place, reported.finding.rule);
  for (const outcome::QuietRun &run : report.quietRuns) {
    if (!run.verification.observed)
      continue;
    outcome::ReportedFinding reported = reportOf(run, *run.verification.observed);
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
  std::set<support::Digest> seen;
  for (const engine::Unit &unit : units)
    for (const Replay &replay : unit.report.quietLaunches) {
      Replay anywhere = replay;
      anywhere.unit.clear();
      if (seen.insert(support::digestOfAll(anywhere)).second)
        trials.push_back(runtime::Trial::ofQuietLaunch(replay));
    }
}

} // namespace

llvm::Expected<std::unique_ptr<runtime::Verifier>>
startVerifier(const runtime::VerifyOptions &options, frontend::Project &project) {
  return runtime::Verifier::start(options, [&project](llvm::StringRef unit) {
    return llvm::expectedToOptional(project.compilationFor(unit));
  });
}

std::vector<runtime::UnitReading> readingsOf(const frontend::Project &project) {
  std::vector<runtime::UnitReading> readings;
  for (const auto &[file, reading] : project.readings())
    if (!reading.isEmpty())
      readings.push_back({file, reading});
  return readings;
}

llvm::Expected<std::vector<runtime::Verification>> runOnce(const runtime::VerifyOptions &options,
                                                           frontend::Project &project,
                                                           llvm::ArrayRef<runtime::Trial> trials) {
  llvm::Expected<std::unique_ptr<runtime::Verifier>> verifier = startVerifier(options, project);
  return verifier ? (*verifier)->verify(trials, readingsOf(project)) : verifier.takeError();
}

Finding findingOf(const Replay &replay, const runtime::Observation &observed, llvm::StringRef run) {
  const auto [rule, what] = wordingOf(observed);
  Finding finding;
  finding.rule = rule;
  finding.message = (run + " of '" + replay.kernelName + "' " + what).str();
  finding.kernel = replay.kernelName;
  finding.place = observed.place;
  if (observed.place != replay.launch)
    finding.related.push_back({replay.launch, "launched here"});
  finding.witness.grid = replay.grid;
  finding.witness.block = replay.block;
  finding.witness.threads = observed.threads;
  finding.replay = replay;
  finding.replay.fault = observed.fault;
  finding.replay.sites = {observed.place};
  return finding;
}

llvm::Error runOldLaunches(const runtime::VerifyOptions &options, frontend::Project &project,
                           outcome::Report &report) {
  std::vector<runtime::Trial> trials;
  for (const outcome::ReportedFinding &reported : report.findings)
    llvm::append_range(
        trials, llvm::map_range(reported.finding.launchesBefore, runtime::Trial::ofQuietLaunch));
  if (trials.empty())
    return llvm::Error::success();
  llvm::Expected<std::vector<runtime::Verification>> results = runOnce(options, project, trials);
  if (!results)
    return results.takeError();
  llvm::ArrayRef<runtime::Verification> rest = *results;
  for (outcome::ReportedFinding &reported : report.findings) {
    const auto own = rest.take_front(reported.finding.launchesBefore.size());
    rest = rest.drop_front(own.size());
    const auto harm = [](const runtime::Verification &run) {
      return std::pair(run.observed.has_value(), run.verdict == runtime::Verdict::Inconclusive);
    };
    if (!own.empty() && reported.verification)
      addOldRun(std::ranges::max(own, {}, harm), *reported.verification);
  }
  return llvm::Error::success();
}

llvm::Error runTrials(runtime::Verifier &verifier, const frontend::Project &project,
                      llvm::ArrayRef<engine::Unit> units, AdmitFault admit,
                      outcome::Report &report) {
  std::vector<runtime::Trial> trials;
  std::vector<outcome::ReportedFinding *> tried;
  for (outcome::ReportedFinding &reported : report.findings)
    if (!rules::isAboutSpeed(reported.finding.rule) && !reported.verification) {
      trials.push_back(runtime::Trial::ofFinding(reported.finding));
      tried.push_back(&reported);
    }
  addQuietTrials(units, trials);

  llvm::Expected<std::vector<runtime::Verification>> results =
      verifier.verify(trials, readingsOf(project));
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
