#include "tool/gate/Gate.h"

#include "tool/gate/history/Narrowings.h"
#include "tool/gate/history/OldProblems.h"
#include "tool/gate/history/OldSpots.h"
#include "tool/gate/history/Untouched.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <functional>

namespace indexlint::gate {
namespace {

/// Runs a filter, and returns how many of this shard's findings it took away whole.
uint64_t countDropped(std::vector<Occurrence> &occurrences, const Sharding &sharding,
                      llvm::function_ref<void()> filter) {
  std::set<std::string> causes = sharding.ownCauses(occurrences);
  filter();
  for (const Occurrence &occurrence : occurrences)
    causes.erase(occurrence.finding.cause);
  return causes.size();
}

/// Another rule that speaks of the same launch says more of what is wrong.
void dropRepeatedNarrowings(std::vector<Occurrence> &occurrences) {
  const auto isNarrowing = [](const Occurrence &occurrence) {
    return occurrence.finding.doubts.has(Doubt::OldCall);
  };
  std::set<Place> faulty;
  for (const Occurrence &occurrence : occurrences)
    if (!isNarrowing(occurrence) && occurrence.finding.severity != Severity::Note)
      faulty.insert(occurrence.finding.replay.launch);
  llvm::erase_if(occurrences, [&](const Occurrence &occurrence) {
    return isNarrowing(occurrence) && faulty.contains(occurrence.finding.replay.launch);
  });
}

/// Its kernels and launches, or nothing if some code that uses the file was not analysed.
std::optional<std::vector<Place>> analysedPlacesIn(const std::string &file,
                                                   llvm::ArrayRef<engine::Unit> units) {
  std::optional<std::vector<Place>> places;
  for (const engine::Unit &unit :
       llvm::make_filter_range(units, std::mem_fn(&engine::Unit::isChecked))) {
    if (!llvm::is_contained(unit.lowered.outcome.filesRead, file))
      continue;
    if (!unit.isComplete() || !unit.report.skippedLaunches.empty())
      return std::nullopt;
    if (!places)
      places.emplace();
    llvm::append_range(*places, unit.report.kernels);
    for (const engine::LaunchTally &launch : unit.report.launches)
      places->push_back(launch.place);
  }
  if (places)
    llvm::erase_if(*places, [&](const Place &place) { return place.file != file; });
  return places;
}

} // namespace

Gate::Gate(GateSettings settings, engine::Engine &engine, Selection &selection, Sharding &sharding)
    : settings(std::move(settings)), engine(engine), selection(selection), sharding(sharding),
      own(sharding.ownInputs()), tokens(frontend::SourceTexts(selection.texts)),
      suppressions(tokens, selection.configuration) {}

llvm::Error Gate::prepare() {
  if (!settings.baseline.empty())
    if (llvm::Error error =
            BaselineFile::open(settings.baseline, selection.paths.front(), settings.writesBaseline)
                .moveInto(baseline))
      return error;
  if (!settings.baseRevision.empty())
    return BaseRevision::find(selection, settings.baseRevision).moveInto(bases);
  return llvm::Error::success();
}

void Gate::narrow() {
  if (bases.empty() || settings.needsEveryFile || settings.writesBaseline ||
      settings.reportsUnusedNolint)
    return;
  sharding.leaveOut(findUntouched(bases, engine, selection));
  own = sharding.ownInputs();
}

llvm::Error Gate::readChanges(llvm::ArrayRef<engine::Unit> units) {
  for (BaseRevision &base : bases) {
    if (llvm::Error error = base.readChanges(units, engine.project.options().cacheFolder))
      return error;
    for (const std::string &file : selection.inputs.files())
      if (base.isChanged(file))
        selection.changedInputs.insert(file);
  }
  return llvm::Error::success();
}

llvm::Error Gate::addNarrowings(std::vector<Occurrence> &occurrences,
                                llvm::ArrayRef<engine::Unit> units, outcome::Report &report) {
  std::optional<Narrowings> common;
  for (const BaseRevision &base : bases) {
    llvm::Expected<Narrowings> found =
        findNarrowings(base, engine, units, settings.keepsOldLaunches);
    if (!found)
      return found.takeError();
    if (common)
      common->intersect(*found);
    else
      common = std::move(*found);
  }
  llvm::append_range(occurrences, common->occurrences);
  llvm::append_range(report.uncompared, common->uncompared);
  report.launchesCompared = common->comparedLaunches.size();
  report.launchesNotCompared = common->uncomparedLaunches.size();
  return llvm::Error::success();
}

llvm::Error Gate::admitFindings(llvm::ArrayRef<engine::Unit> units, outcome::Report &report) {
  report.omitted.excludedFiles = selection.excludedFiles;
  report.omitted.untouchedFiles = sharding.countLeftOut();
  if (llvm::Error error = readChanges(units))
    return error;
  std::vector<Occurrence> occurrences = selection.wantedOccurrencesIn(units);
  if (!sharding.isWhole())
    if (llvm::Error error = widen(occurrences))
      return error;
  if (!bases.empty())
    if (llvm::Error error = addNarrowings(occurrences, units, report))
      return error;
  if (llvm::Error error = selection.configuration.check())
    return error;
  report.omitted.suppressed =
      countDropped(occurrences, sharding, [&] { suppressions.applyTo(occurrences); });
  if (llvm::Error error = dropOld(occurrences, units, report))
    return error;
  dropRepeatedNarrowings(occurrences);
  const std::set<std::string> ownCauses = sharding.ownCauses(occurrences);
  for (Occurrence &occurrence : occurrences)
    occurrence.finding.severity = selection.severityOf(occurrence);
  report.findings = merged(std::move(occurrences));
  // With the other shards' findings, among which these get their numbers in a whole run.
  for (outcome::ReportedFinding &reported : report.findings)
    labels.give(reported, tokens, report.root);
  llvm::erase_if(report.findings, [&](const outcome::ReportedFinding &reported) {
    return !ownCauses.contains(reported.finding.cause);
  });
  return llvm::Error::success();
}

llvm::Error Gate::widen(std::vector<Occurrence> &occurrences) {
  std::set<std::string> shared;
  for (const BaseRevision &base : bases)
    shared.merge(base.originsOf(occurrences));
  if (settings.reportsUnusedNolint)
    for (const std::string &file : own.files())
      if (suppressions.namesRulesIn(file))
        shared.insert(file);
  const engine::Inputs wider = sharding.widerInputs(occurrences, std::move(shared));
  if (wider.files().size() == own.files().size())
    return llvm::Error::success();
  // All at once, since which source stands in for a header depends on the others.
  widerUnits = sharding.check(wider);
  llvm::Error error = readChanges(*widerUnits);
  occurrences = selection.wantedOccurrencesIn(*widerUnits);
  return error;
}

llvm::Error Gate::dropOld(std::vector<Occurrence> &occurrences, llvm::ArrayRef<engine::Unit> units,
                          outcome::Report &report) {
  if (settings.writesBaseline)
    if (llvm::Error error = baseline->rewrite(
            occurrences, tokens, {units, selection, engine.project, settings.hasNotes}))
      return error;
  // Both see all spots, so that neither spends an entry on a new one for want of the old.
  std::set<Spot> beforeChange;
  for (const BaseRevision &base : bases) {
    llvm::Expected<std::set<Spot>> old =
        findOldSpots(base, engine, occurrences, tokens, report.problems);
    if (!old)
      return old.takeError();
    beforeChange.merge(*old);
  }
  const std::set<Spot> inBaseline =
      baseline ? baseline->knownSpots(occurrences, tokens) : std::set<Spot>();

  const auto drop = [&](const std::set<Spot> &spots) {
    return countDropped(occurrences, sharding, [&] {
      dropAccepted(occurrences, [&](const Finding &finding, const Place &place) {
        return spots.contains(Spot::of(finding, place));
      });
    });
  };
  report.omitted.inBaseline = drop(inBaseline);
  report.omitted.beforeChange = drop(beforeChange);
  return llvm::Error::success();
}

bool Gate::admitFault(Finding &fault, outcome::Omissions &omitted) {
  const Occurrence occurrence{fault, fault.replay.unit};
  if (!selection.isWanted(occurrence))
    return false;
  fault.severity = selection.severityOf(occurrence);
  const bool isSuppressed = suppressions.covers(fault, fault.place);
  omitted.suppressed += isSuppressed ? 1 : 0;
  return !isSuppressed;
}

llvm::Error Gate::finish(llvm::ArrayRef<engine::Unit> units, outcome::Report &report) {
  std::set<std::string> files(own.files().begin(), own.files().end());
  for (const outcome::ReportedFinding &reported : report.findings)
    for (std::string &file : filesOf(reported.finding))
      if (!selection.inputs.contains(file))
        files.insert(std::move(file));
  for (const std::string &file : files)
    for (const Remark &mistake : suppressions.mistakesIn(file))
      report.problems.push_back({mistake, Severity::Warning});
  if (settings.reportsUnusedNolint)
    addUnusedSuppressions(widerUnits ? llvm::ArrayRef(*widerUnits) : units, report);
  for (outcome::ReportedFinding &reported : report.findings)
    labels.give(reported, tokens, report.root);
  return bases.empty() ? llvm::Error::success() : markOldProblems(bases, engine, units, report);
}

void Gate::addUnusedSuppressions(llvm::ArrayRef<engine::Unit> units, outcome::Report &report) {
  for (const std::string &file : own.files()) {
    if (!suppressions.namesRulesIn(file))
      continue;
    if (const std::optional<std::vector<Place>> places = analysedPlacesIn(file, units))
      for (Finding &finding : suppressions.unusedIn(file, *places))
        report.findings.emplace_back().finding = std::move(finding);
  }
  report.sortFindings();
}

std::vector<outcome::ReportedFinding> merged(std::vector<Occurrence> occurrences) {
  std::vector<Finding> findings;
  findings.reserve(occurrences.size());
  for (Occurrence &occurrence : occurrences)
    findings.push_back(std::move(occurrence.finding));
  mergeFindings(findings);
  std::vector<outcome::ReportedFinding> reported;
  for (Finding &finding : findings)
    reported.emplace_back().finding = std::move(finding);
  return reported;
}

} // namespace indexlint::gate
