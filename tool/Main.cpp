#include "checks/rules/RuleTable.h"
#include "tool/ExitStatus.h"
#include "tool/Lint.h"
#include "tool/Options.h"
#include "tool/RuleSelection.h"
#include "tool/Terminal.h"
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

ExitStatus lintAndReport(const Options &options) {
  llvm::Expected<Report> report = lint(options);
  if (!report)
    return fail(report.takeError());

  switch (options.format) {
  case Format::Text:
    writeText(*report, llvm::outs(), usesColour(options.colour, llvm::outs()));
    break;
  case Format::Json:
    writeJson(*report, llvm::outs());
    break;
  }
  llvm::outs().flush();

  writeProblems(*report, llvm::errs(), usesColour(options.colour, llvm::errs()));
  if (options.showsStats)
    writeStats(*report, llvm::errs());
  writeSummary(*report, llvm::errs());
  return exitStatusOf(*report, options.isStrict);
}

ExitStatus run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return fail(options.takeError());
  switch (options->command) {
  case Command::Lint:
    return lintAndReport(*options);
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
