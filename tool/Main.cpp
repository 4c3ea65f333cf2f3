#include "checks/rules/RuleTable.h"
#include "tool/Commands.h"
#include "tool/ExitStatus.h"
#include "tool/Options.h"
#include "tool/gate/RuleSelection.h"
#include "tool/report/Printable.h"
#include "tool/report/UnusedNolint.h"

#include "llvm/Config/llvm-config.h"

namespace indexlint {
namespace {

ExitStatus fail(llvm::Error error) {
  llvm::errs() << "cuda-index-lint: error: " << printable(llvm::toString(std::move(error))) << '\n';
  return ExitStatus::Trouble;
}

ExitStatus statusOf(llvm::Expected<ExitStatus> result) {
  return result ? *result : fail(result.takeError());
}

ExitStatus run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return fail(options.takeError());
  switch (options->command) {
  case Command::Lint:
    return statusOf(runLint(*options, INDEXLINT_VERSION));
  case Command::Map:
    return statusOf(runMap(*options));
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
    else if (options->ruleToExplain == kUnusedNolint.name)
      llvm::outs() << kUnusedNolint.page;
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
