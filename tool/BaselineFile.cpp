#include "tool/BaselineFile.h"

#include "checks/frontend/Paths.h"
#include "tool/OutputFile.h"
#include "tool/gate/Baseline.h"
#include "tool/report/JsonText.h"
#include "tool/report/RootPaths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint {
namespace {

namespace fs = llvm::sys::fs;

std::string rootFor(llvm::StringRef input, llvm::StringRef baseline) {
  if (std::optional<std::string> workTree = workTreeOf(input))
    return std::move(*workTree);
  const std::string folder = llvm::sys::path::parent_path(canonicalPath(baseline)).str();
  return folder != "/" && isWithin(canonicalPath(input), folder) ? folder : canonicalPath(".");
}

} // namespace

llvm::Expected<BaselineFile> BaselineFile::open(const Options &options) {
  BaselineFile file;
  file.path = options.baseline;
  file.root = rootFor(options.paths.front(), file.path);
  if (options.writesBaseline) {
    if (llvm::Error error = prepareOutputFile(file.path))
      return error;
    if (uint64_t size = 0; fs::file_size(file.path, size) || size == 0)
      return file;
  }
  if (llvm::Error error = readBaseline(file.path).moveInto(file.entries))
    return llvm::createStringError(toString(std::move(error)) +
                                   (options.writesBaseline ? "; delete it to start afresh" : ""));
  return file;
}

llvm::Error BaselineFile::rewrite(llvm::ArrayRef<Occurrence> occurrences, TokenCache &tokens,
                                  llvm::ArrayRef<Unit> units, Checker &checker) {
  llvm::StringSet<> filesRead;
  for (const Unit &unit : units)
    if (unit.isChecked() && !unit.failure)
      for (const std::string &file : unit.lowered.outcome.filesRead)
        if (unit.role == Role::Input || checker.inputs.contains(file))
          filesRead.insert(file);
  llvm::StringSet<> checked;
  for (const llvm::StringRef file : filesRead.keys())
    checked.insert(validUtf8(pathFrom(root, file)));

  const std::vector<Fingerprint> found = entriesOf(takeFingerprints(occurrences, tokens, root));
  llvm::erase_if(entries, [&](const Fingerprint &entry) {
    const std::string file = joinPath(root, entry.launchFile);
    return checked.contains(entry.launchFile) || !fs::exists(file) ||
           checker.configuration.isExcluded(file) || llvm::is_contained(found, entry);
  });
  llvm::append_range(entries, found);
  return writeOutputFile(path, [&](llvm::raw_ostream &out) { writeBaseline(entries, out); });
}

} // namespace indexlint
