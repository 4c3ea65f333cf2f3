#include "tool/verify/ReproFiles.h"

#include "checks/rules/RuleTable.h"
#include "checks/support/files/OutputFile.h"
#include "runtime-verify/Repro.h"
#include "tool/verify/Replayer.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

namespace indexlint::verify {
namespace {

/// Needs no quoting in a shell, and is not yet in `taken`.
std::string fileNameFor(const Finding &finding, llvm::StringSet<> &taken) {
  constexpr size_t kLongestStem = 100;
  std::string stem = llvm::sys::path::stem(finding.place.file).take_front(kLongestStem).str();
  std::ranges::replace_if(stem, [](char character) { return !llvm::isAlnum(character); }, '_');
  stem += "-" + std::to_string(finding.place.line) + "-" + finding.rule;
  std::string name = stem + ".cu";
  for (unsigned copy = 2; !taken.insert(name).second; ++copy)
    name = stem + "-" + std::to_string(copy) + ".cu";
  return name;
}

llvm::Expected<std::string> reproOf(const Finding &finding, frontend::Project &project) {
  if (llvm::StringRef(finding.cause).starts_with(kCauseOfRecording))
    return llvm::createStringError("it rests on recorded contents; run the recording again");
  if (finding.replay.unit.empty())
    return llvm::createStringError(
        "it rests on the host's code, and a repro file holds one launch");
  if (!finding.replay.helperUnits.empty())
    return llvm::createStringError("its kernel calls device functions of '" +
                                   llvm::join(finding.replay.helperUnits, "', '") +
                                   "', which one file cannot hold");
  llvm::Expected<frontend::Compilation> compilation =
      project.compilationAsRead(finding.replay.unit);
  if (!compilation)
    return compilation.takeError();
  return runtime::writeRepro(finding, *compilation);
}

} // namespace

llvm::Error makeReproFolder(llvm::StringRef folder) {
  std::error_code error = llvm::sys::fs::create_directories(folder);
  if (!error && !llvm::sys::fs::is_directory(folder))
    error = std::make_error_code(std::errc::not_a_directory);
  if (error)
    return llvm::createStringError("cannot make the folder '" + folder + "': " + error.message());
  return llvm::Error::success();
}

void writeReproFiles(llvm::StringRef folder, frontend::Project &project, outcome::Report &report) {
  llvm::StringSet<> names;
  for (outcome::ReportedFinding &reported : report.findings) {
    if (rules::isAboutSpeed(reported.finding.rule))
      continue;
    const auto giveUp = [&](llvm::Error error, Severity severity) {
      const std::string message = "no repro file: " + llvm::toString(std::move(error));
      report.problems.push_back({{reported.finding.place, message}, severity});
    };
    Finding finding = reported.finding;
    finding.place = report.hosts->placeInHost(finding.place);
    llvm::Expected<std::string> text = reproOf(finding, project);
    if (!text) {
      giveUp(text.takeError(), Severity::Warning);
      continue;
    }
    llvm::SmallString<256> path = folder;
    llvm::sys::path::append(path, fileNameFor(finding, names));
    if (llvm::Error error =
            support::writeOutputFile(path, [&](llvm::raw_ostream &out) { out << *text; }))
      giveUp(std::move(error), Severity::Error);
    else
      reported.repro = path.str();
  }
}

} // namespace indexlint::verify
