#include "checks/execute/search/Search.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/execute/Capture.h"
#include "checks/execute/search/ReportFault.h"
#include "checks/execute/search/ReportStreamRace.h"
#include "checks/execute/search/SampleSizes.h"
#include "checks/link/LaunchPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

using Seen = ProgramRun::Seen;

constexpr unsigned kMostArguments = 8;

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

void printRun(const ProgramRun &run, llvm::ArrayRef<std::string> files, llvm::raw_ostream &out) {
  out << "run of " << run.start.routine->name << (run.start.choices ? " on made-up values, " : ", ")
      << (run.hasEnded || run.start.launch ? "to its end" : "cut short") << ", in " << run.steps()
      << " steps\n";
  for (const auto &[site, tally] : run.tallies)
    out << "  launch at " << describe(placeOf(site.first, files)) << ": " << tally.runs << " run"
        << (tally.isSampled ? " in part" : "") << " in " << tally.steps << " steps, "
        << tally.passedOver << " passed over\n";
  for (const Seen &seen : run.seen)
    out << "  met at " << describe(placeOf(seen.fault.site->range, files)) << ": " << ruleOf(seen)
        << '\n';
}

/// Whether data, or code that is not modelled, decides what the threads touch or where they wait.
bool hidesWays(const Launch &launch) {
  const auto isOpaque = [](llvm::ArrayRef<Expr> values) {
    return traitsOf(values).hasAny(Traits::of(SymbolKind::Opaque));
  };
  return launch.isTruncated || launch.ordersByHand ||
         llvm::any_of(launch.accesses, [&](const Access &access) {
           return (access.kind != AccessKind::Read ||
                   launch.bufferOf(access).space == MemorySpace::Shared) &&
                  (isOpaque(access.offset) || isOpaque(access.path) ||
                   isOpaque(access.phase.counts));
         });
}

bool readsOwnTable(const Launch &launch) {
  return llvm::any_of(launch.accesses, [&](const Access &access) {
    return llvm::any_of(symbolsOf(access.offset, Traits::of(Opacity::Loaded)), [&](Expr load) {
      const auto source = launch.buffers.find(load.symbol().buffer);
      return source != launch.buffers.end() && source->second.bytes && !source->second.isGiven &&
             source->second.space != MemorySpace::Shared &&
             source->second.space != MemorySpace::Local;
    });
  });
}

/// Whether it has a second stream, memory that both sides reach, or a launch that may start early.
bool mayOverlapWork(const Program &program) {
  const auto overlaps = [](const Node &node) {
    if (node.op == Op::Stream)
      return static_cast<StreamOp>(node.detail) == StreamOp::MakeStream ||
             (static_cast<StreamOp>(node.detail) == StreamOp::Submit && node.operands.size() > 1);
    return node.op == Op::Pin || (node.op == Op::Allocate && (node.value & kOnBothSides) != 0);
  };
  return llvm::any_of(program.globals, std::mem_fn(&Global::isManaged)) ||
         llvm::any_of(program.functions, [&](const Function &function) {
           return llvm::any_of(function.nodes, overlaps);
         });
}

} // namespace

void Search::note(const Launch &launch, const analyses::LaunchReport &report) {
  if (launch.entry != nullptr && !launch.is(LaunchKind::Assumed))
    entries.insert(launch.entry);
  if (launch.is(LaunchKind::Assumed) || launch.is(LaunchKind::Copy))
    return;
  const LaunchSite site{launch.chevrons, launch.kernel->range};
  known.insert(site);
  if (launch.isCounted() &&
      (hidesWays(launch) ||
       llvm::any_of(llvm::make_second_range(report.verdicts), [](auto verdict) {
         return verdict != BoundsVerdict::Proved && verdict < BoundsVerdict::LaunchFails;
       })))
    wanted.try_emplace(site);
  if (launch.is(LaunchKind::Written) && launch.entry != nullptr && !launch.entry->isMain() &&
      readsOwnTable(launch))
    launchers.insert(launch.entry);
  for (const auto [finding, evidence] : llvm::zip_equal(report.findings, report.evidence)) {
    if (finding.severity == Severity::Note)
      continue;
    ++faulted[site];
    const bool hasUnreadSize = finding.doubts.has(Doubt::UnreadSize) ||
                               evidence.witness.basis.hasAny(Traits::of(SymbolKind::External));
    if (launch.entry == nullptr || finding.doubts.has(Doubt::ChosenInput) ||
        !(finding.doubts.has(Doubt::ChosenData) || hasUnreadSize) ||
        finding.witness.threads.empty() || finding.doubts.has(Doubt::GuessedIntent) ||
        finding.doubts.has(Doubt::ExtremeSize))
      continue;
    Suspect &suspect = suspects.emplace_back(site, finding, evidence.expectation.sites,
                                             launch.entry, hasUnreadSize);
    for (const auto &[symbol, value] : evidence.witness.values)
      if (symbol.is(SymbolKind::Parameter))
        suspect.values[symbol.name()] = static_cast<int64_t>(value);
    for (const ThreadId &thread : finding.witness.threads)
      wanted[site].insert(thread.blockIdx);
  }
}

void Search::sample(const Launch &launch) {
  const LaunchSite site{launch.chevrons, launch.kernel->range};
  const auto earlier = samples.find(site);
  if ((launch.is(LaunchKind::Written) || launch.is(LaunchKind::Cut)) && !isFaulted(site) &&
      (earlier == samples.end() || isPlainer(*launch.kernel, *earlier->second.kernel)) &&
      launch.entry != nullptr && !launch.entry->isMain() && !launch.kernel->block &&
      (hidesWays(launch) || (!launch.barriers.empty() && wanted.contains(site))))
    samples[site] = {launch.entry, launch.kernel, experimentsOfLaunch(launch, linker.files())};
}

bool Search::isFaulted(const LaunchSite &site) const {
  const auto count = faulted.find(site);
  return count != faulted.end() && count->second != 0;
}

ProgramRun Search::runFrom(const Start &start, CodeTable &table) const {
  ProgramRun run(table, start, options.gpuBytes, wanted);
  run.run();
  if (options.log != nullptr)
    printRun(run, linker.files(), *options.log);
  return run;
}

void Search::dropIfRefuted(const Suspect &suspect, const ProgramRun &run, Outcome outcome) {
  const auto found = run.tallies.find(suspect.site);
  if (found == run.tallies.end() || found->second.certainRuns == 0 || found->second.hasFault)
    return;
  // Sizes may differ from one launch to the next, and with the input.
  if (const ProgramRun::Tally &tally = found->second;
      suspect.hasUnreadSize && (tally.certainRuns != tally.runs || tally.passedOver != 0 ||
                                !run.hasEnded || run.machine.hasReadInput))
    return;
  faulted[suspect.site] -= std::erase_if(outcome.findings, [&](const Finding &finding) {
    return finding.entry == suspect.finding.entry && finding.cause == suspect.finding.cause &&
           finding.replay.launch == suspect.finding.replay.launch &&
           finding.witness.grid == suspect.finding.witness.grid &&
           finding.message == suspect.finding.message;
  });
  for (const SourceRange access : suspect.accesses)
    if (BoundsVerdict *verdict = outcome.verdicts(suspect.site, access);
        verdict != nullptr && *verdict == BoundsVerdict::Refuted)
      *verdict = BoundsVerdict::WitnessFailed;
}

// One for each launch, since the rest may only follow from that.
std::vector<const Seen *> Search::newFaultsOf(const Experiment &experiment, const ProgramRun &run,
                                              CodeTable &table) const {
  std::vector<const Seen *> all;
  llvm::transform(run.seen, std::back_inserter(all), [](const Seen &each) { return &each; });
  std::ranges::stable_sort(all, {}, rankOf);
  std::map<const std::optional<Start> *, std::vector<Seen>> controls;
  const auto recursIn = [&](const std::optional<Start> *start, const Fault &fault) {
    const auto [control, isNew] = controls.try_emplace(start);
    if (isNew && *start)
      control->second = runFrom(**start, table).seen;
    return llvm::any_of(control->second, [&](const Seen &each) {
      return each.fault.kind == fault.kind && each.fault.site == fault.site &&
             isOwnFault(experiment, each);
    });
  };
  std::set<LaunchSite> taken;
  const std::string &ownFile = linker.outline(unit).file;
  std::erase_if(all, [&](const Seen *seen) {
    if (!llvm::is_contained(options.rules, ruleOf(*seen)) || !isOwnFault(experiment, *seen) ||
        (!analyses::isFirm(doubtsOf(*seen)) &&
         (!options.keepsNotes || !experiment.start.routine->isMain())))
      return true;
    if (!seen->launch)
      return placeOf(seen->fault.site->range, linker.files()).file != ownFile ||
             hostFaults.contains(seen->fault.site->range);
    const LaunchSite site = seen->launch->site();
    return !known.contains(site) || isFaulted(site) || taken.contains(site) ||
           !llvm::all_of(controlsOf(experiment, seen->fault),
                         [&](const auto *start) { return recursIn(start, seen->fault); }) ||
           !taken.insert(site).second;
  });
  return all;
}

void Search::reportFaults(const Experiment &experiment, const ProgramRun &run,
                          llvm::StringRef entry, Outcome outcome) {
  const llvm::ArrayRef<std::string> files = linker.files();
  const std::vector<const Seen *> faults = newFaultsOf(experiment, run, outcome.table);
  const size_t first = outcome.findings.size();
  for (const Seen *seen : faults) {
    Finding &finding = outcome.findings.emplace_back(reportFault(*seen, files));
    finding.entry = entry;
    if (options.log != nullptr)
      *options.log << "  seen at " << finding.place.line << ':' << finding.place.column
                   << " from line " << (seen->launch ? seen->launch->chevrons.line : 0) << ": "
                   << nameOf(finding.severity) << ' ' << finding.rule << '\n';
    finding.replay.launch = finding.place;
    if (!seen->launch) {
      hostFaults.insert(seen->fault.site->range);
      continue;
    }
    faulted[seen->launch->site()] += finding.severity != Severity::Note ? 1 : 0;
    for (const uint32_t file : seen->launch->kernel->usedFiles)
      finding.usedFiles.push_back(files[file]);
    BoundsVerdict *verdict = seen->fault.kind == Replay::Fault::OutOfBounds
                                 ? outcome.verdicts(seen->launch->site(), seen->fault.site->range)
                                 : nullptr;
    if (verdict != nullptr &&
        std::exchange(*verdict, BoundsVerdict::Refuted) == BoundsVerdict::Proved &&
        isWithinProofs(seen->fault))
      finding.related.push_back({finding.place, kProofContradicted.str()});
  }
  // Runs repeat, so a second one can keep the memory from before each launch that went wrong.
  size_t left = llvm::count_if(faults, [](const Seen *seen) { return seen->launch.has_value(); });
  if (left == 0)
    return;
  ProgramRun again(outcome.table, experiment.start, options.gpuBytes, wanted);
  again.onLaunch = [&](const ProgramRun::Made &made) {
    for (const auto [seen, finding] :
         llvm::zip(faults, llvm::drop_begin(outcome.findings, first))) {
      if (!seen->launch || seen->launch->number != made.number)
        continue;
      std::vector<RegionId> regions;
      const int64_t work = again.machine.memory.work;
      finding.replay = captureLaunch(again.machine, made, seen->chosen, regions);
      again.machine.memory.work = work;
      aimAt(seen->fault, regions, files, finding.replay);
      if (--left == 0)
        again.machine.halt();
    }
  };
  again.run();
}

void Search::reportStreamRaces(const ProgramRun &run, llvm::StringRef entry, Outcome outcome) {
  for (const StreamRace &race : run.machine.streams->races) {
    if (!isOwnRace(run.start, race) || !hostFaults.insert(race.later.work.range).second)
      continue;
    const uint32_t marks = race.earlier.span.marks | race.later.span.marks | race.later.work.marks;
    const Doubts doubts =
        run.doubts().without((marks & kChosen) == 0 ? Doubt::ChosenData : Doubts());
    outcome.findings
        .emplace_back(reportStreamRace(
            race, run.machine.memory[regionOf(race.later.span.begin)],
            doubts.with((marks & kTypical) != 0 ? Doubt::TypicalDevice : Doubts()), linker.files()))
        .entry = entry;
  }
}

void Search::report(const Experiment &experiment, const ProgramRun &run, llvm::StringRef entry,
                    Outcome outcome) {
  reportFaults(experiment, run, entry, outcome);
  // A lock orders its holders one way, and a fence may be missing on the other.
  if (run.machine.hasUnlocked) {
    const Experiment reversed = reversalOf(experiment);
    reportFaults(reversed, runFrom(reversed.start, outcome.table), entry, outcome);
  }
  if (!run.machine.streams)
    return;
  reportStreamRaces(run, entry, outcome);
  Start tracing = experiment.start;
  tracing.traced = run.machine.streams->contested;
  if (!tracing.traced.empty())
    reportStreamRaces(runFrom(tracing, outcome.table), entry, outcome);
}

void Search::searchMain(link::Routine main, Outcome outcome) {
  Experiment defaults = experimentOfDefaults(main);
  defaults.start.followsStreams = followsStreams;
  const ProgramRun run = runFrom(defaults.start, outcome.table);
  for (const Suspect &suspect : suspects)
    if (suspect.entry == main.function)
      dropIfRefuted(suspect, run, outcome);
  report(defaults, run, main->linkName, outcome);
  const auto isOpen = [&](const LaunchSite &site) {
    const auto tally = run.tallies.find(site);
    return !isFaulted(site) && (tally == run.tallies.end() || tally->second.certainRuns == 0);
  };
  const bool needsArguments = run.tallies.empty() && run.machine.hasReadInput;
  if (!needsArguments && !run.machine.hasOpenInput)
    return;
  // It takes as many arguments as get it to a launch.
  bool hasLaunched = false;
  for (unsigned count = 0; count <= (needsArguments ? kMostArguments : 0) && !hasLaunched; ++count)
    for (Experiment &experiment : experimentsOfInputs(main, count)) {
      experiment.start.followsStreams = followsStreams && !hasLaunched;
      if (!experiment.start.followsStreams && llvm::none_of(llvm::make_first_range(wanted), isOpen))
        return;
      const ProgramRun other = runFrom(experiment.start, outcome.table);
      report(experiment, other, main->linkName, outcome);
      if (other.tallies.empty() && other.machine.fuel <= 0)
        return;
      if (other.tallies.empty())
        break;
      hasLaunched = true;
    }
}

void Search::searchLauncher(link::Routine entry, Outcome outcome) {
  Experiment experiment = experimentOfLauncher(entry);
  experiment.start.followsStreams = followsStreams && entries.contains(entry.function);
  for (const Suspect &suspect : suspects)
    if (suspect.entry == entry.function)
      dropIfRefuted(
          suspect,
          runFrom({.routine = entry, .steps = experiment.start.steps, .values = suspect.values},
                  outcome.table),
          outcome);
  if (experiment.start.followsStreams || launchers.contains(entry.function))
    report(experiment, runFrom(experiment.start, outcome.table), entry->linkName, outcome);
}

void Search::run(std::vector<Finding> &findings, Verdicts verdicts) {
  const link::LaunchPaths paths(linker, unit);
  std::set<size_t> units{unit};
  for (const link::Routine routine : paths.routines())
    units.insert(routine.unit);
  followsStreams =
      llvm::is_contained(options.rules, kStreamRace) &&
      llvm::any_of(units, [&](size_t each) { return mayOverlapWork(linker.program(each)); });
  if (wanted.empty() && !isHostInDoubt && !followsStreams)
    return;
  CodeTable table(linker, [&](const Function &function) { return paths.leadsToLaunch(function); });
  const Outcome outcome{table, findings, verdicts};
  for (const link::Routine routine : paths.routines())
    if (routine->definition == Definition::Here && !routine->differsOnHost)
      routine->isMain() ? searchMain(routine, outcome) : searchLauncher(routine, outcome);
  for (const auto &[site, sample] : samples)
    for (const Experiment &experiment : sample.experiments)
      if (!isFaulted(site))
        report(experiment, runFrom(experiment.start, table), sample.entry->linkName, outcome);
}

} // namespace indexlint::execute
