#include "tool/gate/history/Narrowings.h"

#include "tool/engine/TakeCensus.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::gate {
namespace {

/// A launch that was not analysed belongs to no entry point that could speak for it.
void addSkippedLaunches(const engine::Inputs &changed, llvm::ArrayRef<engine::Unit> units,
                        std::set<Place> known, Narrowings &found) {
  std::vector<engine::Unit> own;
  llvm::copy_if(units, std::back_inserter(own),
                [&](const engine::Unit &unit) { return changed.contains(unit.file); });
  known.insert(found.uncomparedLaunches.begin(), found.uncomparedLaunches.end());
  for (const Remark &skip : engine::takeCensus(changed, own).skippedLaunches)
    if (!known.contains(skip.place)) {
      found.uncompared.insert({skip.place, "this launch is skipped: " + skip.message});
      found.uncomparedLaunches.insert(skip.place);
    }
}

} // namespace

void Narrowings::intersect(const Narrowings &other) {
  llvm::erase_if(occurrences, [&](const Occurrence &own) {
    return llvm::none_of(other.occurrences, [&](const Occurrence &each) {
      return each.finding.cause == own.finding.cause;
    });
  });
  std::erase_if(uncompared, [&](const Remark &own) { return !other.uncompared.contains(own); });
  std::erase_if(uncomparedLaunches,
                [&](const Place &own) { return !other.uncomparedLaunches.contains(own); });
}

llvm::Expected<Narrowings> findNarrowings(const BaseRevision &base, const engine::Engine &engine,
                                          llvm::ArrayRef<engine::Unit> units,
                                          bool keepsOldLaunches) {
  Selection &selection = *base.selection;
  std::set<std::string> changed;
  for (const engine::Unit &unit : units)
    if (unit.isChecked() && unit.lowered.hasKernelsOrLaunches &&
        llvm::is_contained(selection.configuration.settingsFor(unit.file).rules,
                           "narrowed-contract") &&
        base.bearsOn(unit, units))
      changed.insert(unit.file);
  Narrowings found;
  if (changed.empty())
    return found;
  llvm::Expected<std::vector<engine::Unit>> oldUnits =
      base.check(engine, changed, /*mayHaveMoved=*/true,
                 [=](llvm::StringRef, engine::AnalysisOptions &options) {
                   options.task = engine::AnalysisTask::SampleBase;
                   options.wantsSampleLaunches = keepsOldLaunches;
                 });
  if (!oldUnits)
    return oldUnits.takeError();
  for (const engine::Unit &old : *oldUnits)
    if (old.isChecked() && old.failure)
      found.uncompared.insert(
          {{.file = old.file}, "its old text was not analysed: " + *old.failure});
  llvm::Expected<engine::Engine> current =
      engine.withOptions([&](llvm::StringRef file, engine::AnalysisOptions &options) {
        options.task = engine::AnalysisTask::CompareWithBase;
        for (const engine::Unit &old : *oldUnits)
          if (old.file == file || base.isChanged(old.file))
            llvm::append_range(options.baseSamples, old.report.samples);
      });
  if (!current)
    return current.takeError();
  const engine::Inputs inputs = selection.inputs.with(changed);
  const std::vector<engine::Unit> newUnits = current->check(inputs);
  std::set<Place> known;
  for (const engine::Unit &unit : newUnits) {
    if (!inputs.contains(unit.file))
      continue;
    const engine::UnitReport &report = unit.report;
    found.uncompared.insert(report.uncompared.begin(), report.uncompared.end());
    found.uncomparedLaunches.insert(report.uncomparedLaunches.begin(),
                                    report.uncomparedLaunches.end());
    found.comparedLaunches.insert(report.comparedLaunches.begin(), report.comparedLaunches.end());
    known.insert(report.comparedLaunches.begin(), report.comparedLaunches.end());
    known.insert(report.unchangedLaunches.begin(), report.unchangedLaunches.end());
    if (unit.isChecked() && unit.failure) {
      found.uncompared.insert({{.file = unit.file}, *unit.failure});
      const std::vector<Place> &launches = unit.lowered.outcome.launchTokens;
      found.uncomparedLaunches.insert(launches.begin(), launches.end());
    }
  }
  addSkippedLaunches(inputs, units, std::move(known), found);
  std::erase_if(found.comparedLaunches,
                [&](const Place &launch) { return found.uncomparedLaunches.contains(launch); });
  found.occurrences = selection.wantedOccurrencesIn(newUnits);
  return found;
}

} // namespace indexlint::gate
