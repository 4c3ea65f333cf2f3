#include "checks/rules/RuleTable.h"
#include "tool/ExitStatus.h"
#include "tool/Lint.h"
#include "tool/Options.h"
#include "tool/RuleSelection.h"
#include "tool/Terminal.h"
#include "tool/picture/HtmlReport.h"
#include "tool/report/JsonReport.h"
#include "tool/report/Printable.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

#include "llvm/Config/llvm-config.h"

namespace indexlint {
namespace {

ExitStatus fail(llvm::Error error) {
  llvm::errs() << "cuda-index-lint: error: " << printable(llvm::toString(std::move(error))) << '\n';
  return ExitStatus::Trouble;
}

bool usesColour(ColourChoice choice, const llvm::raw_ostream &out) {
  return choice == ColourChoice::Auto ? wantsColour(out) : choice == ColourChoice::Always;
}

void printProblems(const Report &report, const Options &options) {
  writeProblems(report, llvm::errs(), usesColour(options.colour, llvm::errs()));
}

ExitStatus print(const Report &report, const Options &options) {
  switch (options.format) {
  case Format::Text:
    writeText(report, llvm::outs(), usesColour(options.colour, llvm::outs()));
    break;
  case Format::Json:
    writeJson(report, llvm::outs());
    break;
  case Format::Html:
    writeHtml(report, llvm::outs());
    break;
  }
  llvm::outs().flush();

  printProblems(report, options);
  if (options.showsStats)
    writeStats(report, llvm::errs());
  writeSummary(report, llvm::errs());
  return exitStatusOf(report, options.isStrict);
}

ExitStatus printDiff(const Report &report, llvm::ArrayRef<FixedFile> files,
                     const Options &options) {
  writeDiff(files, llvm::outs());
  llvm::outs().flush();
  printProblems(report, options);
  const auto hasFix = [](const ReportedFinding &reported) { return reported.fix.has_value(); };
  llvm::errs() << "would fix " << countOf(llvm::count_if(report.findings, hasFix), "finding")
               << " in " << countOf(files.size(), "file") << '\n';
  if (exitStatusOf(report, options.isStrict) == ExitStatus::Trouble)
    return ExitStatus::Trouble;
  return files.empty() ? ExitStatus::Clean : ExitStatus::Findings;
}

ExitStatus fixAndReport(const Options &options) {
  Options plain = options;
  plain.format = Format::Text;
  plain.verifyScope = VerifyScope::Nothing;
  plain.reproFolder.clear();
  llvm::Expected<Report> report = lint(plain);
  if (!report)
    return fail(report.takeError());
  llvm::Expected<std::vector<FixedFile>> files =
      findFixes(*report, [&](const FixedTexts &texts, llvm::ArrayRef<std::string> paths) {
        return lintFixedTexts(options, texts, paths);
      });
  if (!files)
    return fail(files.takeError());
  if (options.fixMode == FixMode::Diff)
    return printDiff(*report, *files, options);

  const FixOutcome outcome = applyFixes(*files);
  llvm::Expected<Report> left = lint(options);
  if (!left)
    return fail(left.takeError());
  llvm::append_range(left->problems, outcome.problems);
  const ExitStatus status = print(*left, options);
  llvm::errs() << "fixed " << countOf(outcome.findings, "finding") << " in "
               << countOf(outcome.files, "file") << '\n';
  return options.failsOnFix && outcome.files != 0 ? std::max(status, ExitStatus::Findings) : status;
}

ExitStatus lintAndReport(const Options &options) {
  llvm::Expected<Report> report = lint(options);
  return report ? print(*report, options) : fail(report.takeError());
}

ExitStatus printMap(const Options &options) {
  Report report;
  llvm::Error error = mapLaunch(options, llvm::outs(), report);
  llvm::outs().flush();
  printProblems(report, options);
  return error ? fail(std::move(error)) : ExitStatus::Clean;
}

ExitStatus run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return fail(options.takeError());
  switch (options->command) {
  case Command::Lint:
    return options->fixMode == FixMode::Off ? lintAndReport(*options) : fixAndReport(*options);
  case Command::Map:
    return printMap(*options);
  case Command::Help:
    writeHelp(llvm::outs());
    break;
  case Command::Version:
    llvm::outs() << "cuda-index-lint " INDEXLINT_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
    break;
  case Command::ListRules:
    writeRuleList(allRules(), llvm::outs());
    break;
  case Command::Explain:
    if (const RuleInfo *rule = findRule(options->ruleToExplain))
      llvm::outs() << rule->page;
    else
      return fail(unknownRule(allRules(), options->ruleToExplain));
    break;
  }
  return ExitStatus::Clean;
}

/// Left to itself, a stream that could not be written would end the program with status 1.
ExitStatus closeStreams(ExitStatus status) {
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error())
    status = fail(llvm::createStringError("cannot write the report: " + error.message()));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

} // namespace
} // namespace indexlint

int main(int argc, const char **argv) {
  return static_cast<int>(indexlint::closeStreams(indexlint::run({argv + 1, argv + argc})));
}
