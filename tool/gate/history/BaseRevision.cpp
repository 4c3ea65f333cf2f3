#include "tool/gate/history/BaseRevision.h"

#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::gate {
namespace {

llvm::Error failure(const llvm::Twine &reason) {
  return llvm::createStringError("--changed-since: " + reason);
}

} // namespace

llvm::Expected<std::vector<BaseRevision>> BaseRevision::find(Selection &selection,
                                                             llvm::StringRef revision) {
  const std::vector<std::string> &paths = selection.paths;
  const std::optional<std::string> workTree = support::workTreeOf(paths.front());
  for (const std::string &path : paths)
    if (!workTree || !support::isWithin(support::canonicalPath(path), *workTree))
      return failure("'" + path + "' is not in " +
                     (workTree ? "the repository '" + *workTree + "'" : "a Git repository"));
  llvm::Expected<std::vector<std::string>> commits = findBaseCommits(*workTree, revision);
  if (!commits)
    return failure(toString(commits.takeError()));
  std::vector<BaseRevision> bases;
  for (std::string &commit : *commits)
    bases.push_back({selection, *workTree, std::move(commit)});
  return bases;
}

llvm::Error BaseRevision::readChanges(llvm::ArrayRef<engine::Unit> units,
                                      const std::string &cacheFolder) {
  std::set<std::string> names;
  std::set<std::string> missing;
  for (const engine::Unit &unit : units) {
    names.insert(unit.lowered.outcome.filesRead.begin(), unit.lowered.outcome.filesRead.end());
    for (const Remark &header : unit.lowered.outcome.missingHeaders)
      missing.insert(header.message);
  }
  std::set<std::string> filesRead;
  for (const std::string &name : names)
    filesRead.insert(support::canonicalPath(name));
  if (llvm::Error error = readChangedFiles(workTree, commit, filesRead, missing).moveInto(oldTexts))
    return failure(toString(std::move(error)));
  addUnsavedTexts();
  addEmbeddedTexts(cacheFolder);
  for (const std::string &path : llvm::make_first_range(oldTexts))
    changedFiles.insert(support::canonicalPath(path));
  return llvm::Error::success();
}

void BaseRevision::addUnsavedTexts() {
  for (const std::string &path : llvm::make_first_range(selection->texts))
    if (!support::isEmbedded(path))
      oldTexts.try_emplace(path, llvm::expectedToOptional(support::readSource(path)));
}

void BaseRevision::addEmbeddedTexts(const std::string &cacheFolder) {
  const auto &current = selection->inputs.hosts()->all();
  std::map<std::string, std::string> hosts;
  std::erase_if(oldTexts, [&](const auto &entry) {
    const auto &[path, text] = entry;
    if (!support::isHost(path))
      return false;
    // Its code may have moved, unless it is still there and only was not asked about.
    const bool mayBeOrigin =
        text && embedded::mayHoldCuda({path, *text}) &&
        (!llvm::sys::fs::exists(path) ||
         !embedded::mayHoldCuda({path, frontend::Overlays().readOrNothing(path)}));
    if (!mayBeOrigin && !current.contains(support::canonicalPath(path)))
      return true;
    hosts[support::canonicalPath(path)] = text.value_or("");
    return false;
  });
  OldTexts old = embedded::Hosts(hosts, cacheFolder).overlays();
  for (const auto &[path, text] : selection->texts)
    if (support::isEmbedded(path) && hosts.contains(support::hostOf(path).str()) &&
        old[path] == text)
      old.erase(path);
  oldTexts.merge(old);
}

frontend::Overlays::TextsByPath BaseRevision::allTexts() const {
  frontend::Overlays::TextsByPath texts = oldTexts;
  texts.insert(selection->texts.begin(), selection->texts.end());
  return texts;
}

bool BaseRevision::isChanged(const std::string &file) const {
  return changedFiles.contains(support::canonicalPath(file));
}

bool BaseRevision::readsChange(const engine::Unit &unit) const {
  const auto wasThere = [&](const Remark &header) {
    return llvm::any_of(changedFiles, [&](llvm::StringRef file) {
      return llvm::sys::path::filename(file) == llvm::sys::path::filename(header.message);
    });
  };
  const frontend::ParseOutcome &outcome = unit.lowered.outcome;
  return isChanged(unit.file) || llvm::any_of(outcome.missingHeaders, wasThere) ||
         llvm::any_of(outcome.filesRead, [&](const std::string &file) { return isChanged(file); });
}

bool BaseRevision::bearsOn(const engine::Unit &unit, llvm::ArrayRef<engine::Unit> units) const {
  return readsChange(unit) ||
         llvm::any_of(unit.joined, [&](size_t other) { return readsChange(units[other]); });
}

bool BaseRevision::bearsOn(llvm::ArrayRef<Occurrence> occurrences) const {
  return llvm::any_of(occurrences, [&](const Occurrence &occurrence) {
    return llvm::any_of(filesOf(occurrence.finding),
                        [&](const std::string &file) { return isChanged(file); });
  });
}

std::set<std::string> BaseRevision::originsOf(llvm::ArrayRef<Occurrence> occurrences) const {
  std::set<std::string> files;
  if (bearsOn(occurrences))
    for (const std::string &path : llvm::make_first_range(oldTexts))
      if (std::string file = selection->inputs.nameOf(path); selection->inputs.contains(file))
        files.insert(std::move(file));
  return files;
}

llvm::Expected<std::vector<engine::Unit>> BaseRevision::check(const engine::Engine &engine,
                                                              std::set<std::string> files,
                                                              bool mayHaveMoved,
                                                              ChangeOptions change) const {
  for (const auto &[path, text] : oldTexts) {
    if (!text)
      files.erase(selection->inputs.nameOf(path));
    else if (mayHaveMoved && engine::isCudaFile(path) && !llvm::sys::fs::exists(path))
      files.insert(selection->texts.contains(path) || support::isEmbedded(path)
                       ? selection->inputs.nameOf(path)
                       : engine::nameOfRealPath(path));
  }
  llvm::Expected<engine::Engine> old = engine.withOverlays(oldTexts);
  if (old && change)
    old = old->withOptions(std::move(change));
  if (!old)
    return old.takeError();
  return old->check(selection->inputs.with(files));
}

} // namespace indexlint::gate
