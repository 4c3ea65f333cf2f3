#include "tool/engine/unit/Revisions.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/contracts/CutEntry.h"
#include "checks/contracts/Handles.h"
#include "checks/contracts/LaunchDigest.h"
#include "checks/contracts/Narrowing.h"
#include "checks/contracts/RetryWitness.h"
#include "checks/contracts/TakeSamples.h"
#include "checks/contracts/Traces.h"
#include "checks/evaluate/Evaluate.h"
#include "checks/link/Closure.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::engine {
namespace {

constexpr int64_t kWorkPerEntry = 20'000'000;

/// The one of the same name or else, after a renaming, the only one that has gone and fits.
const contracts::EntrySamples *predecessorOf(const Entry &entry, const Program &program,
                                             const std::string &file,
                                             llvm::ArrayRef<contracts::EntrySamples> base) {
  const Function &function = *entry.function;
  const std::string identity = contracts::identityOf(entry);
  const auto only = [&](auto isWanted) {
    return llvm::count_if(base, isWanted) == 1 ? llvm::find_if(base, isWanted) : nullptr;
  };
  for (const bool isOwnFile : {true, false})
    if (const auto *same = only([&](const contracts::EntrySamples &each) {
          return each.identity == identity && (each.file == file) == isOwnFile;
        }))
      return same;
  if (function.linkName.empty())
    return only([&](const contracts::EntrySamples &each) {
      return each.file == file && each.identity.starts_with(function.name + "@");
    });
  return only([&](const contracts::EntrySamples &each) {
    return each.file == file && !llvm::StringRef(each.identity).contains('@') &&
           each.signature == contracts::signatureOf(function) &&
           each.parameters == contracts::parameterNamesOf(function) &&
           llvm::none_of(program.functions,
                         [&](const Function &other) { return other.linkName == each.identity; });
  });
}

/// Those that the evaluation did not get to as well.
std::set<SourceRange> launchesIn(llvm::ArrayRef<link::Routine> closure, size_t unit) {
  std::set<SourceRange> launches;
  for (const link::Routine routine : closure)
    for (const Node &node : routine->nodes)
      if (node.op == Op::Launch && routine.unit == unit)
        launches.insert(node.range);
  return launches;
}

std::optional<support::Digest> hostDigestOf(link::Linker &linker,
                                            std::vector<link::Routine> closure) {
  llvm::DenseSet<const Function *> onDevice;
  for (const link::Routine routine : closure)
    if (routine->isKernel)
      for (const link::Routine each : link::closureOf(linker, routine))
        onDevice.insert(each.function);
  llvm::erase_if(closure, [&](link::Routine each) { return onDevice.contains(each.function); });
  return link::digestOf(linker, closure);
}

Entry compared(const Entry &entry, bool isHostSame, bool hasOwnTests) {
  Entry cut = contracts::cutOut(entry, isHostSame);
  return hasOwnTests ? contracts::withOwnTests(std::move(cut)) : std::move(cut);
}

/// The sweep has the huge sizes, and the run has races and indices from memory.
contracts::EntryVerdict compareBothWays(const Entry &entry, const contracts::EntrySamples &before,
                                        bool isHostSame, execute::CodeTable &table,
                                        prover::Solver &solver) {
  int64_t workLeft = kWorkPerEntry;
  contracts::EntryVerdict swept = contracts::compare(
      compared(entry, false, before.hasOwnTests), before, table.linker.files(), solver, workLeft);
  if (swept.narrowing || !contracts::takesSameCalls(*entry.function, before))
    return swept;
  contracts::EntryVerdict run = contracts::compareTraces(
      compared(entry, isHostSame, before.hasOwnTests), before, isHostSame, table, solver);
  run.compared.merge(swept.compared);
  // A launch that is just as it was needs no call to tell that.
  std::map<SourceRange, bool> isSame;
  for (const Launch &launch : entry.launches) {
    const std::optional<support::Digest> digest = contracts::digestOf(entry, launch, table.linker);
    isSame.try_emplace(launch.chevrons, true).first->second &=
        digest && llvm::is_contained(before.launchDigests, *digest);
  }
  if (run.narrowing && llvm::all_of(llvm::make_second_range(isSame), std::identity()))
    run.narrowing.reset();
  for (const auto &[launch, same] : isSame)
    if (same)
      run.compared.insert(launch);
  if (swept.inDoubt)
    llvm::set_subtract(run.compared, *swept.inDoubt);
  const bool isAllCompared = entry.isWhole && !entry.launches.empty() && !swept.inDoubt &&
                             llvm::all_of(entry.launches, [&](const Launch &launch) {
                               return run.compared.contains(launch.chevrons);
                             });
  run.shortfall = run.narrowing || isAllCompared ? "" : swept.shortfall;
  return run;
}

} // namespace

UnitReport sampleBase(link::Linker &linker, size_t unit, const AnalysisOptions &options) {
  UnitReport report;
  execute::CodeTable table(linker);
  evaluate::evaluateEntries(linker, unit, [&](const Entry &entry) {
    contracts::EntrySamples taken;
    for (const bool hasOwnTests : {false, true}) {
      int64_t workLeft = kWorkPerEntry;
      taken = contracts::takeSamples(compared(entry, false, hasOwnTests),
                                     {linker.outline(unit).file, linker.files(), options.gpuBytes,
                                      options.wantsSampleLaunches},
                                     workLeft);
      taken.hasOwnTests = hasOwnTests;
      contracts::takeTraces(compared(entry, true, hasOwnTests), table, taken);
      if (!taken.traces.empty() || llvm::any_of(taken.samples, [](const contracts::Sample &each) {
            return !each.footprints.empty();
          }))
        break;
    }
    const std::vector<link::Routine> closure = link::closureOf(linker, {entry.function, unit});
    taken.digest = link::digestOf(linker, closure);
    taken.hostDigest = hostDigestOf(linker, closure);
    for (const Launch &launch : entry.launches)
      if (const std::optional<support::Digest> digest = contracts::digestOf(entry, launch, linker))
        taken.launchDigests.push_back(*digest);
    report.samples.push_back(std::move(taken));
  });
  return report;
}

UnitReport compareWithBase(link::Linker &linker, size_t unit, const AnalysisOptions &options) {
  UnitReport report;
  prover::Solver solver;
  execute::CodeTable table(linker);
  const std::string &file = linker.outline(unit).file;
  const auto compare = [&](const Entry &entry) {
    const contracts::EntrySamples *before =
        predecessorOf(entry, linker.program(unit), file, options.baseSamples);
    const std::vector<link::Routine> closure = link::closureOf(linker, {entry.function, unit});
    const std::optional<support::Digest> digest = link::digestOf(linker, closure);
    if (digest && (before != nullptr ? before->digest == digest
                                     : std::ranges::count(options.baseSamples, digest,
                                                          &contracts::EntrySamples::digest) != 0)) {
      for (const SourceRange launch : launchesIn(closure, unit))
        report.unchangedLaunches.push_back(placeOf(launch, linker.files()));
      return;
    }
    contracts::EntryVerdict result{std::nullopt, "is new, or has other parameters now"};
    if (before != nullptr)
      result = compareBothWays(
          entry, *before, before->hostDigest && before->hostDigest == hostDigestOf(linker, closure),
          table, solver);
    if (result.narrowing)
      report.findings.push_back(std::move(*result.narrowing));
    if (!result.shortfall.empty())
      report.uncompared.push_back({placeOf(entry.function->range, linker.files()),
                                   "'" + entry.function->name + "' " + result.shortfall.str()});
    for (const SourceRange launch : launchesIn(closure, unit))
      (result.shortfall.empty() || result.compared.contains(launch) ? report.comparedLaunches
                                                                    : report.uncomparedLaunches)
          .push_back(placeOf(launch, linker.files()));
  };
  // One that has lost its last launch may have lost its output with it.
  std::set<std::string> formerEntries;
  for (const contracts::EntrySamples &old : options.baseSamples)
    if (old.file == file)
      formerEntries.insert(old.identity);
  evaluate::evaluateEntries(linker, unit, compare, formerEntries);
  return report;
}

UnitReport retryOnBase(link::Linker &linker, size_t unit, const AnalysisOptions &options) {
  UnitReport report;
  std::set<std::pair<size_t, SourceRange>> shown;
  const auto retry = [&](const Launch &launch) {
    for (const auto [index, suspect] : llvm::enumerate(options.suspects)) {
      if (shown.contains({index, launch.range}))
        continue;
      if (auto recurrence = contracts::retryWitness(suspect, launch, linker.files())) {
        shown.emplace(index, launch.range);
        recurrence->suspect = index;
        report.recurrences.push_back(std::move(*recurrence));
      }
    }
  };
  // A witness is a call of its entry point, which the base may have seen only through callers.
  std::set<std::string> entries;
  for (const contracts::Suspect &suspect : options.suspects)
    entries.insert(suspect.finding.entry);
  evaluate::evaluateLaunches(
      linker, unit,
      [&](const Launch &launch) {
        retry(launch);
        if (launch.is(LaunchKind::Written) && analyses::isWorthCutting(launch))
          retry(analyses::Cutter().cut(launch));
      },
      entries);
  return report;
}

} // namespace indexlint::engine
