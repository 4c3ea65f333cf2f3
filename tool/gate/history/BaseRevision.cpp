#include "tool/gate/history/BaseRevision.h"

#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"
#include "tool/gate/comments/Suppressions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace indexlint::gate {
namespace {

llvm::Error failure(const llvm::Twine &reason) {
  return llvm::createStringError("--changed-since: " + reason);
}

} // namespace

llvm::Expected<BaseRevision> BaseRevision::find(Selection &selection, llvm::StringRef revision) {
  const std::vector<std::string> &paths = selection.paths;
  const std::optional<std::string> workTree = support::workTreeOf(paths.front());
  for (const std::string &path : paths)
    if (!workTree || !support::isWithin(support::canonicalPath(path), *workTree))
      return failure("'" + path + "' is not in " +
                     (workTree ? "the repository '" + *workTree + "'" : "a Git repository"));
  llvm::Expected<std::string> commit = findBaseCommit(*workTree, revision);
  if (!commit)
    return failure(toString(commit.takeError()));
  return BaseRevision(selection, *workTree, std::move(*commit));
}

llvm::Error BaseRevision::readChanges(llvm::ArrayRef<engine::Unit> units) {
  std::set<std::string> names;
  for (const engine::Unit &unit : units)
    names.insert(unit.lowered.outcome.filesRead.begin(), unit.lowered.outcome.filesRead.end());
  std::set<std::string> filesRead;
  for (const std::string &name : names)
    filesRead.insert(support::canonicalPath(name));
  if (llvm::Error error = readChangedFiles(workTree, commit, filesRead).moveInto(oldTexts))
    return failure(toString(std::move(error)));
  for (const std::string &path : llvm::make_first_range(oldTexts))
    changedFiles.insert(support::canonicalPath(path));
  return llvm::Error::success();
}

bool BaseRevision::isChanged(const std::string &file) const {
  return changedFiles.contains(support::canonicalPath(file));
}

void BaseRevision::markOldProblems(llvm::ArrayRef<engine::Unit> units,
                                   std::vector<Problem> &problems) const {
  llvm::StringSet<> affected;
  for (const engine::Unit &unit : units)
    if (readsChange(unit))
      affected.insert_range(unit.lowered.outcome.filesRead);
  for (Problem &problem : problems) {
    const std::string &file = problem.remark.place.file;
    // An error decides the job's status, and so must be seen.
    problem.predatesChange = problem.severity != Severity::Error && !file.empty() &&
                             !affected.contains(file) && !isChanged(file);
  }
}

bool BaseRevision::readsChange(const engine::Unit &unit) const {
  return llvm::any_of(unit.lowered.outcome.filesRead,
                      [&](const std::string &file) { return isChanged(file); });
}

bool BaseRevision::touchesChange(llvm::ArrayRef<Occurrence> occurrences) const {
  return llvm::any_of(occurrences, [&](const Occurrence &occurrence) {
    return llvm::any_of(filesOf(occurrence.finding),
                        [&](const std::string &file) { return isChanged(file); });
  });
}

std::set<std::string> BaseRevision::originsOf(llvm::ArrayRef<Occurrence> occurrences) const {
  std::set<std::string> files;
  if (touchesChange(occurrences))
    for (const std::string &path : llvm::make_first_range(oldTexts))
      if (std::string file = selection->inputs.nameOf(path); selection->inputs.contains(file))
        files.insert(std::move(file));
  return files;
}

// Files without findings need no second look, unless code may have come from them.
engine::Inputs BaseRevision::oldInputsFor(llvm::ArrayRef<Occurrence> occurrences) const {
  std::set<std::string> files = originsOf(occurrences);
  for (const auto &[finding, unit] : occurrences) {
    files.insert(unit);
    for (const std::string &file : filesOf(finding))
      if (selection->inputs.contains(file))
        files.insert(file);
  }
  const bool mayHaveMoved = touchesChange(occurrences);
  for (const auto &[path, text] : oldTexts) {
    if (!text)
      files.erase(selection->inputs.nameOf(path));
    else if (mayHaveMoved && engine::isCudaFile(path) && !llvm::sys::fs::exists(path))
      files.insert(engine::nameOfRealPath(path));
  }
  return selection->inputs.with(files);
}

llvm::Expected<std::vector<Occurrence>> BaseRevision::narrowings(const engine::Engine &engine,
                                                                 llvm::ArrayRef<engine::Unit> units,
                                                                 bool keepsOldLaunches,
                                                                 std::vector<Remark> &uncompared) {
  std::set<std::string> changed;
  for (const engine::Unit &unit : units)
    if (unit.needsAnalysis() &&
        llvm::is_contained(selection->configuration.settingsFor(unit.file).rules,
                           "narrowed-contract") &&
        readsChange(unit))
      changed.insert(unit.file);
  if (changed.empty())
    return std::vector<Occurrence>();
  // Code may have moved from a file that is gone.
  std::set<std::string> before = changed;
  for (const auto &[path, text] : oldTexts) {
    if (!text)
      before.erase(selection->inputs.nameOf(path));
    else if (engine::isCudaFile(path) && !llvm::sys::fs::exists(path))
      before.insert(engine::nameOfRealPath(path));
  }
  llvm::Expected<engine::Engine> overlaid = engine.withOverlays(oldTexts);
  llvm::Expected<engine::Engine> base =
      overlaid ? overlaid->withOptions([=](llvm::StringRef, engine::AnalysisOptions &options) {
        options.wantsSampleLaunches = keepsOldLaunches;
        options.revision = engine::Revision::Base;
      })
               : overlaid.takeError();
  if (!base)
    return base.takeError();
  const std::vector<engine::Unit> oldUnits = base->check(selection->inputs.with(before));
  for (const engine::Unit &old : oldUnits)
    if (old.isChecked() && old.failure)
      uncompared.push_back({{.file = old.file}, "its old text was not analysed: " + *old.failure});
  llvm::Expected<engine::Engine> current =
      engine.withOptions([&](llvm::StringRef file, engine::AnalysisOptions &options) {
        options.revision = engine::Revision::Changed;
        for (const engine::Unit &old : oldUnits)
          if (old.file == file || isChanged(old.file))
            llvm::append_range(options.baseSamples, old.report.samples);
      });
  if (!current)
    return current.takeError();
  const std::vector<engine::Unit> newUnits = current->check(selection->inputs.with(changed));
  for (const engine::Unit &unit : newUnits) {
    llvm::append_range(uncompared, unit.report.uncompared);
    if (unit.isChecked() && unit.failure)
      uncompared.push_back({{.file = unit.file}, *unit.failure});
  }
  // Each file that includes an entry point has told of it.
  llvm::sort(uncompared);
  uncompared.erase(llvm::unique(uncompared), uncompared.end());
  return selection->wantedOccurrencesIn(newUnits);
}

llvm::Expected<std::set<Spot>> BaseRevision::oldSpots(const engine::Engine &engine,
                                                      llvm::ArrayRef<Occurrence> occurrences,
                                                      CodeIndexes &tokens,
                                                      std::vector<Problem> &problems) {
  const Fingerprints current = takeFingerprints(occurrences, tokens, workTree);
  if (oldTexts.empty() || occurrences.empty()) {
    const auto spots = llvm::make_first_range(current);
    return std::set<Spot>(spots.begin(), spots.end());
  }

  std::set<std::string> changedNames;
  for (const std::string &path : llvm::make_first_range(oldTexts))
    changedNames.insert(support::validUtf8(support::pathFrom(workTree, path)));
  llvm::Expected<engine::Engine> oldEngine = engine.withOverlays(oldTexts);
  if (!oldEngine)
    return oldEngine.takeError();
  const std::vector<engine::Unit> units = oldEngine->check(oldInputsFor(occurrences));
  for (const engine::Unit &unit : units)
    if (unit.isChecked() && unit.failure)
      problems.push_back(
          {{{.file = unit.file},
            "its findings count as new, since its old text was not analysed: " + *unit.failure}});

  // With the old comments, so that taking a suppression away makes its finding new.
  CodeIndexes oldTokens{frontend::SourceTexts(oldTexts)};
  Suppressions suppressions(oldTokens, selection->configuration);
  std::vector<Occurrence> old = selection->wantedOccurrencesIn(units);
  suppressions.applyTo(old);
  return recognise(current, entriesOf(takeFingerprints(old, oldTokens, workTree)), changedNames);
}

} // namespace indexlint::gate
