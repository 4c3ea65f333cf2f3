#include "tool/BaseRevision.h"

#include "checks/frontend/Paths.h"
#include "tool/gate/Suppressions.h"
#include "tool/report/JsonText.h"
#include "tool/report/RootPaths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace indexlint {
namespace {

llvm::Error failure(const llvm::Twine &reason) {
  return llvm::createStringError("--changed-since: " + reason);
}

} // namespace

llvm::Expected<BaseRevision> BaseRevision::find(Checker &checker) {
  const std::vector<std::string> &paths = checker.options.paths;
  const std::optional<std::string> workTree = workTreeOf(paths.front());
  for (const std::string &path : paths)
    if (!workTree || !isWithin(canonicalPath(path), *workTree))
      return failure("'" + path + "' is not in " +
                     (workTree ? "the repository '" + *workTree + "'" : "a Git repository"));
  llvm::Expected<std::string> commit = findBaseCommit(*workTree, checker.options.baseRevision);
  if (!commit)
    return failure(toString(commit.takeError()));
  return BaseRevision(checker, *workTree, std::move(*commit));
}

llvm::Error BaseRevision::readChanges(llvm::ArrayRef<Unit> units) {
  llvm::StringSet<> filesRead;
  for (const Unit &unit : units)
    filesRead.insert_range(unit.lowered.outcome.filesRead);
  const auto isSource = [&](llvm::StringRef path) {
    return languageOfSource(path) || isHeader(path) ||
           filesRead.contains(checker->inputs.nameOf(path));
  };
  if (llvm::Error error = readChangedFiles(workTree, commit, isSource).moveInto(oldTexts))
    return failure(toString(std::move(error)));
  return llvm::Error::success();
}

bool BaseRevision::touchesChange(llvm::ArrayRef<Occurrence> occurrences) const {
  return llvm::any_of(occurrences, [&](const Occurrence &occurrence) {
    return llvm::any_of(filesOf(occurrence.finding), [&](const std::string &file) {
      return oldTexts.contains(canonicalPath(file));
    });
  });
}

std::set<std::string> BaseRevision::originsOf(llvm::ArrayRef<Occurrence> occurrences) const {
  std::set<std::string> files;
  if (touchesChange(occurrences))
    for (const std::string &path : llvm::make_first_range(oldTexts))
      if (std::string file = checker->inputs.nameOf(path); checker->inputs.contains(file))
        files.insert(std::move(file));
  return files;
}

// Files without findings need no second look, unless code may have come from them.
Inputs BaseRevision::oldInputsFor(llvm::ArrayRef<Occurrence> occurrences) const {
  std::set<std::string> files = originsOf(occurrences);
  for (const auto &[finding, unit] : occurrences) {
    files.insert(unit);
    for (const std::string &file : filesOf(finding))
      if (checker->inputs.contains(file))
        files.insert(file);
  }
  const bool mayHaveMoved = touchesChange(occurrences);
  for (const auto &[path, text] : oldTexts) {
    if (!text)
      files.erase(checker->inputs.nameOf(path));
    else if (mayHaveMoved && isCudaFile(path) && !llvm::sys::fs::exists(path))
      files.insert(nameOfRealPath(path));
  }
  return checker->inputs.with(files);
}

llvm::Expected<std::set<Spot>> BaseRevision::oldSpots(llvm::ArrayRef<Occurrence> occurrences,
                                                      TokenCache &tokens,
                                                      std::vector<Problem> &problems) {
  const Fingerprints current = takeFingerprints(occurrences, tokens, workTree);
  if (oldTexts.empty() || occurrences.empty()) {
    const auto spots = llvm::make_first_range(current);
    return std::set<Spot>(spots.begin(), spots.end());
  }

  std::map<std::string, std::string> overlays;
  std::set<std::string> changedFiles;
  for (const auto &[path, text] : oldTexts) {
    overlays[path] = text.value_or("");
    changedFiles.insert(validUtf8(pathFrom(workTree, path)));
  }
  llvm::Expected<std::vector<Unit>> units = checker->check(oldInputsFor(occurrences), overlays);
  if (!units)
    return units.takeError();
  for (const Unit &unit : *units)
    if (unit.isChecked() && unit.failure)
      problems.push_back(
          {{{.file = unit.file},
            "its findings count as new, since its old text was not analysed: " + *unit.failure}});

  // With the old comments, so that taking a suppression away makes its finding new.
  TokenCache oldTokens{SourceTexts(std::move(overlays))};
  Suppressions suppressions(oldTokens, checker->configuration);
  std::vector<Occurrence> old = checker->occurrencesIn(*units);
  suppressions.applyTo(old);
  return recognise(current, entriesOf(takeFingerprints(old, oldTokens, workTree)), changedFiles);
}

} // namespace indexlint
