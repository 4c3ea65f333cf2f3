#include "tool/engine/unit/Analysis.h"

#include "checks/contracts/Contradiction.h"
#include "checks/contracts/Derive.h"
#include "checks/evaluate/Evaluate.h"
#include "checks/execute/WitnessRunner.h"
#include "checks/execute/search/Search.h"
#include "checks/model/print/PrintLaunch.h"
#include "checks/model/print/PrintProgram.h"
#include "checks/picture/draw/Draw.h"
#include "checks/picture/map/MapLaunch.h"
#include "checks/rules/CheckLaunch.h"
#include "checks/support/bytes/Serialize.h"
#include "tool/engine/unit/Instances.h"
#include "tool/engine/unit/Revisions.h"
#include "tool/engine/unit/Vetting.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>
#include <set>

namespace indexlint::engine {
namespace {

constexpr size_t kMostMapsOfLaunch = 5;

using SiteKey = execute::LaunchSite;

SiteKey siteOf(const Launch &launch) { return {launch.chevrons, launch.kernel->range}; }

/// All the ways in which one launch of the source was reached with one kernel.
struct Site {
  std::string kernel;
  std::map<SourceRange, BoundsVerdict> verdicts;
  std::set<SourceRange> beyondContract;
  bool isGuessed = true;

  void note(const Launch &launch) {
    kernel = launch.kernel->name;
    isGuessed &= launch.doubts.has(Doubt::AssumedTypes) || launch.doubts.has(Doubt::AssumedNumbers);
  }
};

LaunchTally tally(SiteKey key, const Site &site, bool isWhole, llvm::ArrayRef<std::string> files) {
  LaunchTally result{placeOf(key.first, files), site.kernel, placeOf(key.second, files), 0, 0, {}};
  result.isGuessed = site.isGuessed;
  for (auto [range, verdict] : site.verdicts) {
    if (!isWhole)
      verdict = std::max(verdict, BoundsVerdict::NotEveryWay);
    if (verdict == BoundsVerdict::Proved)
      ++result.proved;
    else if (verdict == BoundsVerdict::Refuted)
      ++result.refuted;
    else {
      result.undecided.emplace_back(causeOf(verdict));
      result.underContract += isWhole && !site.beyondContract.contains(range) ? 1 : 0;
    }
  }
  return result;
}

std::vector<Place> provedLinesOf(const Site &site, llvm::ArrayRef<std::string> files) {
  std::map<Place, bool> lines;
  for (const auto &[range, verdict] : site.verdicts)
    lines.try_emplace(placeOf({range.file, range.line, 0, 0}, files), true).first->second &=
        verdict == BoundsVerdict::Proved;
  std::vector<Place> proved;
  for (const auto &[line, isProved] : lines)
    if (isProved)
      proved.push_back(line);
  return proved;
}

void printVerdicts(const analyses::LaunchReport &checked, llvm::raw_ostream &out) {
  for (const auto &[range, verdict] : checked.verdicts)
    out << "  verdict at " << range.line << ':' << range.column << ": " << causeOf(verdict) << '\n';
  for (const Finding &finding : checked.findings)
    out << "  " << nameOf(finding.severity) << " at " << finding.place.line << ':'
        << finding.place.column << ": " << finding.rule << '\n';
}

using DrawnFindings = std::set<std::tuple<std::string, Place, Place, Severity>>;

/// Of findings that differ only in how the launch was reached, merging keeps the first.
void addPictures(const Launch &launch, prover::Solver &solver, analyses::LaunchReport &checked,
                 DrawnFindings &drawn) {
  for (auto [finding, evidence] : llvm::zip_equal(checked.findings, checked.evidence)) {
    if (!drawn.emplace(finding.cause, finding.place, finding.replay.launch, finding.severity)
             .second)
      continue;
    if (const std::optional<picture::Picture> picture =
            picture::drawFinding(launch, solver, finding, evidence))
      finding.picture = support::serialize(*picture);
  }
}

UnitReport lintUnit(link::Linker &linker, size_t unit, const AnalysisOptions &options) {
  execute::WitnessRunner witnesses(linker, options.isPedantic);
  rules::LaunchChecker checker({options.rules, options.isPedantic, options.wantsQuietLaunches,
                                options.gpuBytes, options.witnessesAccesses,
                                std::bind_front(&execute::WitnessRunner::findData, &witnesses)});
  UnitReport report;
  llvm::raw_string_ostream dump(report.dump);
  execute::Search search(linker, unit,
                         {options.rules, options.isPedantic, options.gpuBytes,
                          options.dump == Stage::Launches ? &dump : nullptr});
  if (options.dump == Stage::Program)
    printProgram(linker.program(unit), dump);
  if (options.dump == Stage::Queries)
    checker.solver.log = &dump;
  std::map<SiteKey, Site> sites;
  std::map<SiteKey, size_t> maps;
  DrawnFindings drawn;
  const bool isForOneLaunch = options.map && options.map->line != 0;
  const auto judge = [&](const Launch &launch, llvm::function_ref<analyses::LaunchReport()> check) {
    if (options.dump == Stage::Launches)
      printLaunch(launch, linker.files(), dump);
    if (options.dump == Stage::Queries)
      printLaunchHeading(launch, linker.files(), dump);
    analyses::LaunchReport checked = check();
    witnesses.check(launch, checked);
    if (options.dump == Stage::Launches)
      printVerdicts(checked, dump);
    if (options.wantsPictures && !launch.is(LaunchKind::Copy))
      addPictures(launch, checker.solver, checked, drawn);
    return checked;
  };
  const auto [skipped, mayTouchDeviceOnHost] =
      evaluate::evaluateLaunches(linker, unit, [&](const Launch &launch) {
        if (!report.mistake)
          report.mistake = contracts::findContradiction(launch, checker.solver);
        if (launch.isCounted() || launch.is(LaunchKind::Instance))
          sites[siteOf(launch)].note(launch);
        const bool isMapped =
            options.map &&
            (launch.isCounted() || (launch.is(LaunchKind::Assumed) && !isForOneLaunch)) &&
            picture::isRequested(launch, linker.files(), *options.map);
        if (isForOneLaunch && !isMapped)
          return;
        analyses::LaunchReport checked =
            judge(launch, [&] { return checker.check(launch, linker.files()); });
        const std::optional<Launch> cut =
            isForOneLaunch ? std::nullopt : checker.cutOut(launch, checked);
        if (cut) {
          analyses::LaunchReport alone = judge(
              *cut, [&] { return checker.checkAlone(*cut, launch, checked, linker.files()); });
          for (const auto &[range, verdict] : alone.verdicts)
            if (verdict == BoundsVerdict::Refuted)
              checked.verdicts[range] = verdict;
          search.note(launch, alone);
          std::ranges::move(alone.findings, std::back_inserter(report.findings));
        }
        if (!launch.is(LaunchKind::Assumed) && sites.contains(siteOf(launch))) {
          if (launch.isCounted())
            sites[siteOf(launch)].beyondContract.merge(checked.beyondContract);
          auto &verdicts = sites[siteOf(launch)].verdicts;
          for (const auto &[range, verdict] : checked.verdicts)
            if (launch.isCounted() || launch.is(LaunchKind::Copy) ||
                verdict == BoundsVerdict::Refuted)
              verdicts[range] = std::max(verdicts[range], verdict);
        }
        if (isMapped && (isForOneLaunch || ++maps[siteOf(launch)] <= kMostMapsOfLaunch))
          report.maps.push_back(support::serialize(picture::makeLaunchMap(
              launch, linker.files(), checker.solver, checked, *options.map)));
        search.note(launch, checked);
        search.sample(cut ? *cut : launch);
        std::ranges::move(checked.findings, std::back_inserter(report.findings));
        if (checked.quietReplay)
          report.quietLaunches.push_back(std::move(*checked.quietReplay));
      });

  if (mayTouchDeviceOnHost)
    search.doubtHost();
  if (!isForOneLaunch)
    search.run(report.findings, [&](const SiteKey &key, SourceRange access) -> BoundsVerdict * {
      const auto site = sites.find(key);
      return site != sites.end() && site->second.verdicts.contains(access)
                 ? &site->second.verdicts[access]
                 : nullptr;
    });
  if (!options.keepsFindingsApart)
    mergeFindings(report.findings);
  for (const auto &[key, site] : sites) {
    report.launches.push_back(tally(key, site, !skipped.contains(key.first), linker.files()));
    if (options.wantsInstances)
      report.launches.back().provedLines = provedLinesOf(site, linker.files());
  }
  if (options.wantsInstances)
    report.instances = kernelInstancesIn(linker, unit);
  for (const auto &[range, reason] : skipped) {
    report.skippedLaunches.push_back({placeOf(range, linker.files()), reason});
    if (options.dump == Stage::Launches)
      dump << "skipped at " << describe(placeOf(range, linker.files())) << ": " << reason << '\n';
  }
  if (options.wantsContracts)
    evaluate::evaluateEntries(linker, unit, [&](const Entry &entry) {
      if (!entry.launches.empty() || !entry.isWhole)
        report.contracts.push_back(
            contracts::deriveContract(entry, linker.files(), checker.solver));
    });
  std::set<SourceRange> kernels;
  for (const Function &function : linker.program(unit).functions) {
    const bool isDefined =
        function.definition == Definition::Here || function.definition == Definition::Broken;
    if (function.isKernel && isDefined && !function.isElementwise &&
        kernels.insert(function.range).second)
      report.kernels.push_back(placeOf(function.range, linker.files()));
  }
  return report;
}

} // namespace

UnitReport analyseUnit(llvm::ArrayRef<link::Outline> outlines, size_t unit,
                       const std::function<Program(size_t)> &load, const AnalysisOptions &options) {
  link::Linker linker(outlines, load);
  UnitReport report;
  switch (options.task) {
  case AnalysisTask::Lint:
    return lintUnit(linker, unit, options);
  case AnalysisTask::ListKernels:
    report.instances = kernelInstancesIn(linker, unit);
    break;
  case AnalysisTask::SampleBase:
    return sampleBase(linker, unit, options);
  case AnalysisTask::CompareWithBase:
    return compareWithBase(linker, unit, options);
  case AnalysisTask::RetryOnBase:
    return retryOnBase(linker, unit, options);
  case AnalysisTask::VetEdits:
    return vetEdits(outlines, unit, load, options.edits);
  }
  return report;
}

} // namespace indexlint::engine
