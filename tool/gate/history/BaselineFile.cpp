#include "tool/gate/history/BaselineFile.h"

#include "checks/support/files/OutputFile.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"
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
                                  llvm::ArrayRef<engine::Unit> units, Selection &selection) {
  llvm::StringSet<> filesRead;
  for (const engine::Unit &unit : units)
    if (unit.isChecked() && !unit.failure)
      for (const std::string &file : unit.lowered.outcome.filesRead)
        if (unit.role == engine::Role::Input || selection.inputs.contains(file))
          filesRead.insert(file);
  llvm::StringSet<> checked;
  for (const llvm::StringRef file : filesRead.keys())
    checked.insert(support::validUtf8(support::pathFrom(root, file)));

  const std::vector<Fingerprint> found = entriesOf(takeFingerprints(occurrences, tokens, root));
  llvm::erase_if(entries, [&](const Fingerprint &entry) {
    const std::string file = support::joinPath(root, entry.launchFile);
    return checked.contains(entry.launchFile) || !fs::exists(file) ||
           selection.configuration.isExcluded(file) || llvm::is_contained(found, entry);
  });
  llvm::append_range(entries, found);
  return support::writeOutputFile(path,
                                  [&](llvm::raw_ostream &out) { writeBaseline(entries, out); });
}

} // namespace indexlint::gate
