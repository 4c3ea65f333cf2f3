#include "checks/rules/RuleTable.h"
#include "checks/support/text/Printable.h"
#include "tool/cli/Commands.h"
#include "tool/cli/ExitStatus.h"
#include "tool/cli/Options.h"
#include "tool/cli/Serve.h"
#include "tool/config/RuleSelection.h"
#include "tool/outcome/UnusedNolint.h"

#include "llvm/Config/llvm-config.h"

namespace indexlint::cli {
namespace {

ExitStatus fail(llvm::Error error) {
  llvm::errs() << "cuda-index-lint: error: " << support::printable(llvm::toString(std::move(error)))
               << '\n';
  return ExitStatus::Trouble;
}

ExitStatus statusOf(llvm::Expected<ExitStatus> result) {
  return result ? *result : fail(result.takeError());
}

ExitStatus run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return fail(options.takeError());
  if (llvm::Error error = readStandardInput(*options))
    return fail(std::move(error));
  switch (options->command) {
  case Command::Serve:
    return runServer(arguments, INDEXLINT_VERSION);
  case Command::Lint:
    return statusOf(runLint(*options, INDEXLINT_VERSION));
  case Command::Record:
    return statusOf(runRecord(*options));
  case Command::Map:
  case Command::Dump:
    return statusOf(runView(*options));
  case Command::Help:
    writeHelp(llvm::outs());
    break;
  case Command::Version:
    llvm::outs() << "cuda-index-lint " INDEXLINT_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
    break;
  case Command::ListRules:
    config::writeRuleList(rules::allRules(), llvm::outs());
    break;
  case Command::Explain:
    if (const RuleInfo *rule = rules::findRule(options->ruleToExplain))
      llvm::outs() << rule->page;
    else if (options->ruleToExplain == outcome::kUnusedNolint.name)
      llvm::outs() << outcome::kUnusedNolint.page;
    else
      return fail(config::unknownRule(rules::allRules(), options->ruleToExplain));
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
} // namespace indexlint::cli

int main(int argc, const char **argv) {
  return static_cast<int>(
      indexlint::cli::closeStreams(indexlint::cli::run({argv + 1, argv + argc})));
}
