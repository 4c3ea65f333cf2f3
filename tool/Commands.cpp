#include "tool/Commands.h"

#include "tool/Lint.h"
#include "tool/OutputFile.h"
#include "tool/Terminal.h"
#include "tool/fix/Fixes.h"
#include "tool/picture/HtmlReport.h"
#include "tool/report/GitHubReport.h"
#include "tool/report/GitLabReport.h"
#include "tool/report/JsonReport.h"
#include "tool/report/Printable.h"
#include "tool/report/SarifReport.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

bool usesColour(ColourChoice choice, const llvm::raw_ostream &out) {
  return choice == ColourChoice::Auto ? wantsColour(out) : choice == ColourChoice::Always;
}

void printProblems(const Report &report, const Options &options) {
  writeProblems(report, llvm::errs(), usesColour(options.colour, llvm::errs()));
}

class LintCommand {
public:
  LintCommand(const Options &options, llvm::StringRef version)
      : options(options), version(version) {}

  llvm::Expected<ExitStatus> report() const {
    llvm::Expected<Report> report = lint(options);
    if (!report)
      return report.takeError();
    if (options.format == Format::Sarif)
      if (llvm::Error error = fixesFor(*report).takeError())
        return error;
    return print(*report);
  }

  llvm::Expected<ExitStatus> showFixes() const {
    llvm::Expected<Report> report = lint(options);
    if (!report)
      return report.takeError();
    llvm::Expected<std::vector<FixedFile>> files = fixesFor(*report);
    if (!files)
      return files.takeError();
    if (llvm::Error error = writeOutputFile(options.output, [&](llvm::raw_ostream &out) {
          if (options.format == Format::Text)
            writeDiff(*files, out);
          else
            write(*report, out);
        }))
      return error;
    printProblems(*report, options);
    const auto hasFix = [](const ReportedFinding &reported) { return reported.fix.has_value(); };
    llvm::errs() << "would fix " << countOf(llvm::count_if(report->findings, hasFix), "finding")
                 << " in " << countOf(files->size(), "file") << '\n';
    return std::max(exitStatusOf(*report, options.isStrict, /*failLevel=*/std::nullopt),
                    files->empty() ? ExitStatus::Clean : ExitStatus::Findings);
  }

  llvm::Expected<ExitStatus> makeFixes() const {
    // Runs and pictures are for what is left afterwards.
    Options plain = options;
    plain.format = Format::Text;
    plain.verifyScope = VerifyScope::Nothing;
    plain.reproFolder.clear();
    llvm::Expected<Report> before = lint(plain);
    if (!before)
      return before.takeError();
    llvm::Expected<std::vector<FixedFile>> files = fixesFor(*before);
    if (!files)
      return files.takeError();

    const FixOutcome outcome = applyFixes(*files);
    llvm::Expected<Report> left = lint(options);
    if (left)
      llvm::append_range(left->problems, outcome.problems);
    llvm::Expected<ExitStatus> status = left ? print(*left) : left.takeError();
    llvm::errs() << "fixed " << countOf(outcome.findings, "finding") << " in "
                 << countOf(outcome.files, "file") << '\n';
    if (status && options.failsOnFix && outcome.files != 0)
      return std::max(*status, ExitStatus::Findings);
    return status;
  }

private:
  llvm::Expected<std::vector<FixedFile>> fixesFor(Report &report) const {
    return findFixes(report, [&](const FixedTexts &texts, llvm::ArrayRef<std::string> paths) {
      return lintFixedTexts(options, texts, paths);
    });
  }

  void write(const Report &report, llvm::raw_ostream &out) const {
    switch (options.format) {
    case Format::Text:
      return writeText(report, out, usesColour(options.colour, out));
    case Format::Json:
      return writeJson(report, out);
    case Format::Html:
      return writeHtml(report, out);
    case Format::Sarif:
      return writeSarif(report, out, version);
    case Format::GitHub:
      return writeGitHub(report, out);
    case Format::GitLab:
      return writeGitLab(report, out);
    }
  }

  llvm::Expected<ExitStatus> print(const Report &report) const {
    if (llvm::Error error =
            writeOutputFile(options.output, [&](llvm::raw_ostream &out) { write(report, out); }))
      return error;
    printProblems(report, options);
    if (options.showsStats)
      writeStats(report, llvm::errs());
    writeSummary(report, llvm::errs());
    if (options.writesBaseline)
      llvm::errs() << "wrote " << printable(options.baseline) << '\n';
    return exitStatusOf(report, options.isStrict, options.failLevel);
  }

  const Options &options;
  llvm::StringRef version;
};

} // namespace

llvm::Expected<ExitStatus> runLint(const Options &options, llvm::StringRef version) {
  if (llvm::Error error = prepareOutputFile(options.output))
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

llvm::Expected<ExitStatus> runMap(const Options &options) {
  if (llvm::Error error = prepareOutputFile(options.output))
    return error;
  Report report;
  std::string map;
  llvm::raw_string_ostream buffer(map);
  llvm::Error error = mapLaunch(options, buffer, report);
  if (!error)
    error = writeOutputFile(options.output, [&](llvm::raw_ostream &out) { out << map; });
  printProblems(report, options);
  if (error)
    return error;
  return ExitStatus::Clean;
}

} // namespace indexlint
