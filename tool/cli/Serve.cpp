#include "tool/cli/Serve.h"

#include "tool/cli/FixedTexts.h"
#include "tool/cli/Lint.h"
#include "tool/server/Server.h"

namespace indexlint::cli {
namespace {

llvm::Expected<outcome::Report> analyse(llvm::ArrayRef<const char *> given,
                                        const server::Question &question) {
  std::vector<const char *> arguments = given;
  auto next = llvm::find(arguments, llvm::StringRef("--"));
  for (const std::string &option : question.options)
    next = arguments.insert(next, option.c_str()) + 1;
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return options.takeError();
  options->paths = {question.file};
  options->project.overlays = question.unsaved;
  options->showsContracts = options->mapsEveryLaunch = question.task == server::Task::Explain;
  llvm::Expected<outcome::Report> report = lint(*options);
  if (report && question.task == server::Task::Suggest)
    llvm::consumeError(findFixes(*options, *report).takeError());
  return report;
}

} // namespace

ExitStatus runServer(llvm::ArrayRef<const char *> arguments, llvm::StringRef version) {
  // The protocol asks for 1 after an exit with no shutdown.
  return server::serve(std::bind_front(analyse, arguments), version) ? ExitStatus::Clean
                                                                     : ExitStatus::Findings;
}

} // namespace indexlint::cli
