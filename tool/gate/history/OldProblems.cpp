#include "tool/gate/history/OldProblems.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::gate {
namespace {

/// What a file that could not be parsed at all includes is not known, so only its failing before
/// too shows that the change is not to blame.
llvm::Expected<std::set<std::string>> failedBefore(const BaseRevision &base,
                                                   const engine::Engine &engine,
                                                   llvm::ArrayRef<engine::Unit> units) {
  std::set<std::string> files;
  for (const engine::Unit &unit : units)
    if (unit.isChecked() && unit.failure && !unit.isMisconfigured &&
        unit.lowered.outcome.filesRead.empty() && !base.isChanged(unit.file))
      files.insert(unit.file);
  if (files.empty() || base.overlays().empty())
    return files;
  llvm::Expected<std::vector<engine::Unit>> oldUnits =
      base.check(engine, files, /*mayHaveMoved=*/false);
  if (!oldUnits)
    return oldUnits.takeError();
  for (const engine::Unit &old : *oldUnits)
    if (!old.failure)
      files.erase(old.file);
  return files;
}

} // namespace

llvm::Error markOldProblems(llvm::ArrayRef<BaseRevision> bases, const engine::Engine &engine,
                            llvm::ArrayRef<engine::Unit> units, outcome::Report &report) {
  std::set<std::string> untouched;
  for (const BaseRevision &base : bases) {
    llvm::Expected<std::set<std::string>> failed = failedBefore(base, engine, units);
    if (!failed)
      return failed.takeError();
    untouched.merge(*failed);
    // A mistake in the configuration is the user's to hear of, whatever has changed.
    for (const engine::Unit &unit : units)
      if (!unit.lowered.outcome.filesRead.empty() && !unit.isMisconfigured &&
          !base.bearsOn(unit, units))
        untouched.insert(unit.file);
  }
  const auto isChanged = [&](const std::string &file) {
    return llvm::all_of(bases, [&](const BaseRevision &base) { return base.isChanged(file); });
  };
  llvm::StringSet<> affected;
  bool isComplete = true;
  for (const engine::Unit &unit : units) {
    if (untouched.contains(unit.file))
      continue;
    affected.insert(unit.file);
    affected.insert_range(unit.lowered.outcome.filesRead);
    isComplete = isComplete && (!unit.isChecked() || unit.isComplete());
  }
  for (Problem &problem : report.problems) {
    const std::string &file = problem.remark.place.file;
    problem.predatesChange = !file.empty() && !affected.contains(file) && !isChanged(file);
    if (problem.predatesChange)
      problem.severity = std::min(problem.severity, Severity::Warning);
  }
  for (const engine::Unit &unit : units)
    for (const Remark &limit : unit.limitsReached)
      isComplete = isComplete && !affected.contains(limit.place.file);
  report.isChangeComplete =
      isComplete && llvm::none_of(report.census.skippedLaunches, [&](const Remark &skip) {
        return affected.contains(skip.place.file) ||
               (support::isHost(skip.place.file) && isChanged(skip.place.file));
      });
  return llvm::Error::success();
}

} // namespace indexlint::gate
