#include "tool/cli/Commands.h"

#include "checks/frontend/build/ToolkitSearch.h"
#include "checks/support/files/OutputFile.h"
#include "checks/support/files/Paths.h"
#include "checks/support/text/Printable.h"
#include "tool/cli/FixedTexts.h"
#include "tool/cli/Lint.h"
#include "tool/cli/Terminal.h"
#include "tool/fix/Fixes.h"
#include "tool/outcome/Relocate.h"
#include "tool/picture/HtmlReport.h"
#include "tool/report/GitHubReport.h"
#include "tool/report/GitLabReport.h"
#include "tool/report/JsonReport.h"
#include "tool/report/SarifReport.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"
#include "tool/verify/Precompiler.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace indexlint::cli {
namespace {

bool usesColour(ColourChoice choice, const llvm::raw_ostream &out) {
  return choice == ColourChoice::Auto ? wantsColour(out) : choice == ColourChoice::Always;
}

void printProblems(const outcome::Report &report, const Options &options) {
  report::writeProblems(report, llvm::errs(), usesColour(options.colour, llvm::errs()));
}

llvm::Error prepareOutput(const Options &options) {
  std::vector<std::string> read{options.gate.baseline, options.rules.configurationFile,
                                options.project.buildFolder};
  if (!options.replayFolder.empty())
    read.push_back(support::joinPath(options.replayFolder, record::kJournalName));
  if (options.gate.writesBaseline &&
      support::canonicalPath(options.output) == support::canonicalPath(options.gate.baseline))
    return llvm::createStringError("'--output' and '--write-baseline' name the same file");
  if (llvm::Error error = support::checkOutputIsNoInput(options.output, read))
    return error;
  return support::prepareOutputFile(options.output);
}

class LintCommand {
public:
  LintCommand(const Options &options, llvm::StringRef version)
      : options(options), version(version) {}

  llvm::Expected<ExitStatus> report() const {
    llvm::Expected<outcome::Report> report = lint(options);
    if (!report)
      return report.takeError();
    if (options.format == Format::Sarif)
      if (llvm::Error error = findFixes(options, *report).takeError())
        return error;
    return print(*report);
  }

  llvm::Expected<ExitStatus> showFixes() const {
    llvm::Expected<outcome::Report> report = lint(options);
    if (!report)
      return report.takeError();
    llvm::Expected<std::vector<fix::FixedFile>> files = findFixes(options, *report);
    if (!files)
      return files.takeError();
    outcome::moveToHosts(*report);
    if (llvm::Error error = support::writeOutputFile(options.output, [&](llvm::raw_ostream &out) {
          if (options.format == Format::Text)
            fix::writeDiff(*files, out);
          else
            write(*report, out);
        }))
      return error;
    printProblems(*report, options);
    const auto hasFix = [](const outcome::ReportedFinding &reported) {
      return reported.fix.has_value();
    };
    llvm::errs() << "would fix "
                 << report::countOf(llvm::count_if(report->findings, hasFix), "finding") << " in "
                 << report::countOf(files->size(), "file") << '\n';
    return std::max(exitStatusOf(*report, options.isStrict, /*failLevel=*/std::nullopt),
                    files->empty() ? ExitStatus::Clean : ExitStatus::Findings);
  }

  llvm::Expected<ExitStatus> makeFixes() const {
    // Runs and pictures are for what is left afterwards.
    Options plain = options;
    plain.format = Format::Text;
    plain.verifyScope = VerifyScope::Nothing;
    plain.reproFolder.clear();
    plain.replayFolder.clear();
    llvm::Expected<outcome::Report> before = lint(plain);
    if (!before)
      return before.takeError();
    llvm::Expected<std::vector<fix::FixedFile>> files = findFixes(options, *before);
    if (!files)
      return files.takeError();

    if (!options.stdinName.empty())
      return printFixedInput(*before, *files);
    const fix::FixOutcome outcome = fix::applyFixes(*files);
    llvm::Expected<outcome::Report> left = lint(options);
    if (left)
      llvm::append_range(left->problems, outcome.problems);
    llvm::Expected<ExitStatus> status = left ? print(*left) : left.takeError();
    llvm::errs() << "fixed " << report::countOf(outcome.findings, "finding") << " in "
                 << report::countOf(outcome.files, "file") << '\n';
    if (status && options.failsOnFix && outcome.files != 0)
      return std::max(*status, ExitStatus::Findings);
    return status;
  }

private:
  /// As a filter does. Fixes that reach into other files are left out.
  llvm::Expected<ExitStatus> printFixedInput(const outcome::Report &before,
                                             llvm::ArrayRef<fix::FixedFile> files) const {
    Options after = options;
    std::string &text = *after.project.overlays.begin()->second;
    const bool isFixed = files.size() == 1 && support::canonicalPath(files.front().path) ==
                                                  support::canonicalPath(options.stdinName);
    if (isFixed)
      text = fix::applied(text, files.front().bytes.replacements);
    llvm::Expected<outcome::Report> left = isFixed ? lint(after) : before;
    if (!left)
      return left.takeError();
    llvm::outs() << text;
    llvm::Expected<ExitStatus> status =
        print(*left, options.output == "-" ? &llvm::errs() : nullptr);
    return status && options.failsOnFix && isFixed ? std::max(*status, ExitStatus::Findings)
                                                   : std::move(status);
  }

  void write(const outcome::Report &report, llvm::raw_ostream &out) const {
    switch (options.format) {
    case Format::Text:
      return report::writeText(report, out, usesColour(options.colour, out));
    case Format::Json:
      return report::writeJson(report, out);
    case Format::Html:
      return page::writeHtml(report, out);
    case Format::Sarif:
      return report::writeSarif(report, out, version);
    case Format::GitHub:
      return report::writeGitHub(report, out);
    case Format::GitLab:
      return report::writeGitLab(report, out);
    }
  }

  llvm::Expected<ExitStatus> print(outcome::Report &report,
                                   llvm::raw_ostream *instead = nullptr) const {
    outcome::moveToHosts(report);
    if (instead != nullptr)
      write(report, *instead);
    else if (llvm::Error error = support::writeOutputFile(
                 options.output, [&](llvm::raw_ostream &out) { write(report, out); }))
      return error;
    printProblems(report, options);
    if (options.showsStats)
      report::writeStats(report, llvm::errs());
    report::writeSummary(report, llvm::errs());
    if (options.gate.writesBaseline)
      llvm::errs() << "wrote " << support::printable(options.gate.baseline) << '\n';
    return exitStatusOf(report, options.isStrict, options.failLevel);
  }

  const Options &options;
  llvm::StringRef version;
};

} // namespace

llvm::Error readStandardInput(Options &options) {
  if (options.stdinName.empty())
    return llvm::Error::success();
  const auto bytes = llvm::MemoryBuffer::getSTDIN();
  if (!bytes)
    return llvm::createStringError("cannot read standard input: " + bytes.getError().message());
  options.project.overlays[support::locatedPath(options.stdinName)] = (*bytes)->getBuffer();
  return llvm::Error::success();
}

llvm::Expected<ExitStatus> runLint(const Options &options, llvm::StringRef version) {
  if (llvm::Error error = prepareOutput(options))
    return error;
  const LintCommand command(options, version);
  switch (options.fixMode) {
  case FixMode::Off:
    return command.report();
  case FixMode::Apply:
    return command.makeFixes();
  case FixMode::Diff:
    return command.showFixes();
  }
  llvm_unreachable("a mode has no command");
}

llvm::Expected<ExitStatus> runRecord(const Options &options) {
  std::optional<frontend::Toolkit> toolkit;
  if (const std::string &path = options.project.cudaPath; path.empty())
    toolkit = frontend::findToolkit();
  else if (path != "none")
    if (llvm::Error error = frontend::toolkitIn(path).moveInto(toolkit))
      return error;
  const auto precompiler = verify::Precompiler::ofPrelude(options.project, options.limits);
  llvm::Expected<int> status = record::recordCommand(options.record, toolkit);
  if (!status)
    return status.takeError();
  llvm::Expected<record::Recording> recording = record::readRecording(options.record.folder);
  if (recording)
    report::writeRecordingSummary(*recording, options.record.folder, llvm::errs());
  if (llvm::Error error = recording ? sealRecording(options, *recording) : recording.takeError())
    llvm::errs() << "warning: " << support::printable(toString(std::move(error))) << '\n';
  return static_cast<ExitStatus>(*status);
}

llvm::Expected<ExitStatus> runView(const Options &options) {
  if (llvm::Error error = prepareOutput(options))
    return error;
  outcome::Report report;
  std::string view;
  llvm::raw_string_ostream buffer(view);
  llvm::Error error =
      (options.command == Command::Map ? mapLaunch : dumpStage)(options, buffer, report);
  if (!error)
    error = support::writeOutputFile(options.output, [&](llvm::raw_ostream &out) { out << view; });
  outcome::moveToHosts(report);
  printProblems(report, options);
  if (error)
    return error;
  return options.command == Command::Map ? ExitStatus::Clean
                                         : exitStatusOf(report, options.isStrict);
}

} // namespace indexlint::cli
