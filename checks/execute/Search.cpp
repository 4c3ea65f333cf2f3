#include "checks/execute/Search.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/execute/Capture.h"
#include "checks/execute/ReportFault.h"
#include "checks/link/LaunchPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

using Seen = ProgramRun::Seen;

LaunchSite siteOf(const ProgramRun::Made &made) { return {made.node->range, made.kernel->range}; }

/// A read of what is unset is often the other half of a race, and the race says more.
unsigned rankOf(const Seen *seen) {
  if (!analyses::isFirm(doubtsOf(*seen)))
    return 2;
  return seen->fault.kind == Replay::Fault::UnsetRead ? 1 : 0;
}

/// A proof assumes that no arithmetic overflows, and that no buffer reaches 2^31 elements.
bool isWithinProofs(const Fault &fault) {
  return (fault.marks & kWrapped) == 0 && fault.allocation.bytes / fault.bytes <= INT32_MAX;
}

void aimAt(const Fault &fault, llvm::ArrayRef<RegionId> regions, llvm::ArrayRef<std::string> files,
           Replay &replay) {
  replay.fault = fault.kind;
  replay.sites = {placeOf(fault.site->range, files)};
  if (fault.kind == Replay::Fault::Race || fault.kind == Replay::Fault::Overlap)
    replay.sites.push_back(placeOf(fault.other->range, files));
  if (const RegionId *region = llvm::find(regions, regionOf(fault.address));
      region != regions.end())
    replay.buffer = region - regions.begin();
  replay.offset = offsetOf(fault.address);
  replay.elementBytes = static_cast<uint32_t>(fault.bytes);
  replay.isResultWanted = true;
}

void printRun(const ProgramRun &run, llvm::ArrayRef<std::string> files, llvm::raw_ostream &out) {
  out << "run of main, " << (run.hasEnded ? "to its end" : "cut short") << ", in " << run.steps()
      << " steps\n";
  for (const auto &[site, tally] : run.tallies)
    out << "  launch at " << describe(placeOf(site.first, files)) << ": " << tally.runs << " run"
        << (tally.isSampled ? " in part" : "") << " in " << tally.steps << " steps, "
        << tally.passedOver << " passed over\n";
}

} // namespace

void Search::note(const Launch &launch, const analyses::LaunchReport &report) {
  if (launch.is(LaunchKind::Assumed) || launch.is(LaunchKind::Copy))
    return;
  const LaunchSite site{launch.chevrons, launch.kernel->range};
  known.insert(site);
  if (launch.isCounted() &&
      llvm::any_of(llvm::make_second_range(report.verdicts), [](auto verdict) {
        return verdict != BoundsVerdict::Proved && verdict < BoundsVerdict::LaunchFails;
      }))
    wanted.try_emplace(site);
  for (const auto [finding, evidence] : llvm::zip_equal(report.findings, report.evidence)) {
    if (finding.severity == Severity::Note)
      continue;
    ++faulted[site];
    if (launch.entry == nullptr || !launch.entry->isMain() ||
        finding.doubts.has(Doubt::ChosenInput) ||
        !(finding.doubts.has(Doubt::ChosenData) || finding.doubts.has(Doubt::UnreadSize)) ||
        finding.witness.threads.empty() || finding.doubts.has(Doubt::GuessedIntent) ||
        finding.doubts.has(Doubt::ExtremeSize))
      continue;
    suspects.push_back({site, finding, evidence.expectation.sites});
    for (const ThreadId &thread : finding.witness.threads)
      wanted[site].insert(thread.blockIdx);
  }
}

void Search::dropRefuted(const ProgramRun &run, link::Routine main, std::vector<Finding> &findings,
                         Verdicts verdicts) {
  for (const Suspect &suspect : suspects) {
    const auto found = run.tallies.find(suspect.site);
    if (found == run.tallies.end() || found->second.certainRuns == 0 || found->second.hasFault)
      continue;
    // Sizes may differ from one launch to the next, and with the input.
    if (const ProgramRun::Tally &tally = found->second;
        suspect.finding.doubts.has(Doubt::UnreadSize) &&
        (tally.certainRuns != tally.runs || tally.passedOver != 0 || !run.hasEnded ||
         run.machine.hasReadInput))
      continue;
    faulted[suspect.site] -= std::erase_if(findings, [&](const Finding &finding) {
      return finding.entry == main->linkName && finding.cause == suspect.finding.cause &&
             finding.replay.launch == suspect.finding.replay.launch &&
             finding.witness.grid == suspect.finding.witness.grid &&
             finding.message == suspect.finding.message;
    });
    for (const SourceRange access : suspect.accesses)
      if (BoundsVerdict *verdict = verdicts(suspect.site, access);
          verdict != nullptr && *verdict == BoundsVerdict::Refuted)
        *verdict = BoundsVerdict::WitnessFailed;
  }
}

// One for each launch, since the rest may only follow from that.
std::vector<const Seen *> Search::newFaultsOf(const ProgramRun &run) const {
  std::vector<const Seen *> all;
  llvm::transform(run.seen, std::back_inserter(all), [](const Seen &each) { return &each; });
  std::ranges::stable_sort(all, {}, rankOf);
  std::set<LaunchSite> taken;
  const std::string &ownFile = linker.outline(unit).file;
  std::erase_if(all, [&](const Seen *seen) {
    if (!llvm::is_contained(options.rules, ruleOf(*seen)) ||
        (!analyses::isFirm(doubtsOf(*seen)) && !options.keepsNotes))
      return true;
    if (!seen->launch)
      return placeOf(seen->fault.site->range, linker.files()).file != ownFile;
    const LaunchSite site = siteOf(*seen->launch);
    const auto count = faulted.find(site);
    return !known.contains(site) || (count != faulted.end() && count->second != 0) ||
           !taken.insert(site).second;
  });
  return all;
}

void Search::report(CodeTable &table, link::Routine main, llvm::ArrayRef<const Seen *> faults,
                    std::vector<Finding> &findings, Verdicts verdicts) {
  const llvm::ArrayRef<std::string> files = linker.files();
  const size_t first = findings.size();
  for (const Seen *seen : faults) {
    Finding &finding = findings.emplace_back(reportFault(*seen, files));
    finding.entry = main->linkName;
    if (options.log != nullptr)
      *options.log << "  seen at " << finding.place.line << ':' << finding.place.column
                   << " from line " << (seen->launch ? seen->launch->node->range.line : 0) << ": "
                   << nameOf(finding.severity) << ' ' << finding.rule << '\n';
    finding.replay.launch = finding.place;
    if (!seen->launch)
      continue;
    for (const uint32_t file : seen->launch->kernel->usedFiles)
      finding.usedFiles.push_back(files[file]);
    BoundsVerdict *verdict = seen->fault.kind == Replay::Fault::OutOfBounds
                                 ? verdicts(siteOf(*seen->launch), seen->fault.site->range)
                                 : nullptr;
    if (verdict != nullptr &&
        std::exchange(*verdict, BoundsVerdict::Refuted) == BoundsVerdict::Proved &&
        isWithinProofs(seen->fault))
      finding.related.push_back({finding.place, kProofContradicted.str()});
  }
  // Runs repeat, so a second one can keep the memory from before each launch that went wrong.
  size_t left = llvm::count_if(faults, [](const Seen *seen) { return seen->launch.has_value(); });
  ProgramRun again(table, options.gpuBytes, wanted);
  again.onLaunch = [&](const ProgramRun::Made &made) {
    for (const auto [seen, finding] : llvm::zip(faults, llvm::drop_begin(findings, first))) {
      if (!seen->launch || seen->launch->number != made.number)
        continue;
      std::vector<RegionId> regions;
      const int64_t work = again.machine.memory.work;
      finding.replay = captureLaunch(again.machine, made, regions);
      again.machine.memory.work = work;
      aimAt(seen->fault, regions, files, finding.replay);
      if (--left == 0)
        again.machine.halt();
    }
  };
  if (left != 0)
    again.run(main);
}

void Search::run(std::vector<Finding> &findings, Verdicts verdicts) {
  if (wanted.empty() && !isHostInDoubt)
    return;
  const link::LaunchPaths paths(linker, unit);
  for (const link::Routine routine : paths.routines()) {
    if (!routine->isMain() || routine->definition != Definition::Here || routine->differsOnHost)
      continue;
    CodeTable table(linker,
                    [&](const Function &function) { return paths.leadsToLaunch(function); });
    ProgramRun run(table, options.gpuBytes, wanted);
    run.run(routine);
    if (options.log != nullptr)
      printRun(run, linker.files(), *options.log);
    dropRefuted(run, routine, findings, verdicts);
    report(table, routine, newFaultsOf(run), findings, verdicts);
  }
}

} // namespace indexlint::execute
