#include "tool/gate/history/BaselineFile.h"

#include "checks/rules/RuleTable.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/OutputFile.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "tool/gate/history/Baseline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::gate {
namespace {

namespace fs = llvm::sys::fs;

std::string rootFor(llvm::StringRef input, llvm::StringRef baseline) {
  if (std::optional<std::string> workTree = support::workTreeOf(input))
    return std::move(*workTree);
  const std::string folder = llvm::sys::path::parent_path(support::canonicalPath(baseline)).str();
  return folder != "/" && support::isWithin(support::canonicalPath(input), folder)
             ? folder
             : support::canonicalPath(".");
}

/// The files whose launches a run has seen whole, and in all the ways that a whole run would.
class Coverage {
public:
  Coverage(const BaselineFile::Run &run, llvm::StringRef root) : run(run), root(root) {
    for (const engine::Unit &unit : run.units) {
      const frontend::ParseOutcome &outcome = unit.lowered.outcome;
      for (const Remark &header : outcome.missingHeaders)
        missing.insert(llvm::sys::path::filename(header.message));
      for (const Remark &skip :
           llvm::concat<const Remark>(unit.report.skippedLaunches, unit.limitsReached))
        partial.insert(skip.place.file);
      if (!unit.isChecked())
        continue;
      const bool isWhole = unit.isComplete() && llvm::all_of(unit.joined, [&](size_t other) {
                             return run.units[other].isComplete();
                           });
      if (isWhole)
        wholeUnits.insert(unit.file);
      else
        partial.insert_range(outcome.filesRead);
      for (const std::string &file : outcome.filesRead)
        if (unit.role == engine::Role::Input || run.selection.inputs.contains(file))
          read.insert(file);
    }
    for (const auto &[host, skipped] : run.selection.inputs.hostFiles())
      (skipped.empty() ? read : partial).insert(host);
    for (const std::string &file : run.selection.inputs.files())
      if (support::isEmbedded(file) && (!wholeUnits.contains(file) || partial.contains(file)))
        partial.insert(support::hostOf(file));
  }

  /// Whether the run would have found the entry's fault, were it still there.
  bool disproves(const Fingerprint &entry) {
    const std::string file = support::joinPath(root, entry.launchFile);
    if (!fs::exists(file))
      return !missing.contains(llvm::sys::path::filename(file));
    if (run.selection.configuration.isExcluded(file))
      return true;
    const auto [known, isNew] = verdicts.try_emplace(file);
    if (isNew)
      known->second = isWhole(run.selection.inputs.nameOf(file));
    return known->second && (run.hasNotes || !entry.isNote || rules::isAboutSpeed(entry.rule)) &&
           llvm::is_contained(run.selection.configuration.settingsFor(file).rules, entry.rule);
  }

private:
  bool isWhole(const std::string &file) const {
    return read.contains(file) && !partial.contains(file) &&
           (!support::isHeader(file) ||
            llvm::all_of(run.project.includersOf(file, SIZE_MAX), [&](const std::string &source) {
              return wholeUnits.contains(run.selection.inputs.nameOf(source)) ||
                     run.selection.configuration.isExcluded(source);
            }));
  }

  const BaselineFile::Run &run;
  llvm::StringRef root;
  llvm::StringSet<> read;
  llvm::StringSet<> partial;
  llvm::StringSet<> wholeUnits;
  /// The names of the headers that were not found. They may be generated ones.
  llvm::StringSet<> missing;
  llvm::StringMap<bool> verdicts;
};

} // namespace

llvm::Expected<BaselineFile> BaselineFile::open(const std::string &path, llvm::StringRef firstInput,
                                                bool isToBeWritten) {
  BaselineFile file;
  file.path = path;
  file.root = rootFor(firstInput, file.path);
  if (isToBeWritten) {
    if (llvm::Error error = support::prepareOutputFile(file.path))
      return error;
    if (uint64_t size = 0; fs::file_size(file.path, size) || size == 0)
      return file;
  }
  if (llvm::Error error = readBaseline(file.path).moveInto(file.entries))
    return llvm::createStringError(toString(std::move(error)) +
                                   (isToBeWritten ? "; delete it to start afresh" : ""));
  return file;
}

llvm::Error BaselineFile::rewrite(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens,
                                  const Run &run) {
  Coverage coverage(run, root);
  const Fingerprints current = takeFingerprints(occurrences, tokens, root);
  std::vector<Fingerprint> found = entriesOf(current);
  // With part of the code absent, an error may show as a mere warning.
  for (Fingerprint &entry : found)
    if (std::exchange(entry.isWarning, false))
      entry.isWarning = coverage.disproves(entry) || !llvm::is_contained(entries, entry);
  // Those that are found again are written as they are now.
  recognise(current, entries);
  llvm::erase_if(entries, [&](const Fingerprint &entry) { return coverage.disproves(entry); });
  llvm::append_range(entries, found);
  return support::writeOutputFile(path,
                                  [&](llvm::raw_ostream &out) { writeBaseline(entries, out); });
}

} // namespace indexlint::gate
