#include "tool/Analysis.h"

#include "checks/evaluate/Evaluate.h"
#include "checks/prover/Solver.h"
#include "checks/rules/CheckLaunch.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>
#include <set>

namespace indexlint {
namespace {

constexpr int64_t kWorkPerKernel = 600'000;

/// All the ways in which one launch of the source was reached.
struct Site {
  std::string kernel;
  std::map<SourceRange, BoundsVerdict> verdicts;
};

LaunchTally tally(const Place &place, const Site &site) {
  LaunchTally result{place, site.kernel, 0, 0, {}};
  for (const BoundsVerdict verdict : llvm::make_second_range(site.verdicts)) {
    if (verdict == BoundsVerdict::Proved)
      ++result.proved;
    else if (verdict == BoundsVerdict::Refuted)
      ++result.refuted;
    else
      result.undecided.emplace_back(causeOf(verdict));
  }
  return result;
}

} // namespace

UnitReport analyseUnit(llvm::ArrayRef<Outline> outlines, size_t unit,
                       const std::function<Program(size_t)> &load, const AnalysisOptions &options) {
  Linker linker(outlines, load);
  Solver solver;
  CheckOptions checks{options.rules, options.isPedantic, options.wantsQuietLaunches};
  UnitReport report;
  std::map<SourceRange, Site> sites;
  std::map<SourceRange, int64_t> workByKernel;
  const SkippedLaunches skipped = evaluateLaunches(linker, unit, [&](const Launch &launch) {
    int64_t &work = workByKernel[launch.kernel->range];
    checks.isHurried = work > kWorkPerKernel;
    LaunchReport checked = checkLaunch(launch, linker.files(), solver, checks);
    work += checked.work;
    Site &site = sites[launch.range];
    site.kernel = launch.kernel->name;
    for (const auto &[range, verdict] : checked.verdicts)
      site.verdicts[range] = std::max(site.verdicts[range], verdict);
    std::ranges::move(checked.findings, std::back_inserter(report.findings));
    if (checked.quietReplay)
      report.quietLaunches.push_back(std::move(*checked.quietReplay));
  });

  if (!options.keepsFindingsApart)
    mergeFindings(report.findings);
  for (const auto &[range, site] : sites)
    report.launches.push_back(tally(placeOf(range, linker.files()), site));
  for (const auto &[range, reason] : skipped)
    report.skippedLaunches.push_back({placeOf(range, linker.files()), reason});
  std::set<SourceRange> kernels;
  for (const Function &function : linker.program(unit).functions) {
    const bool isDefined =
        function.definition == Definition::Here || function.definition == Definition::Broken;
    if (function.isKernel && isDefined && kernels.insert(function.range).second)
      report.kernels.push_back(placeOf(function.range, linker.files()));
  }
  return report;
}

} // namespace indexlint
