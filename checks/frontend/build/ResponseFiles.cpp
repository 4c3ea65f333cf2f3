#include "checks/frontend/build/ResponseFiles.h"

#include "checks/frontend/text/Limits.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <optional>
#include <utility>

namespace indexlint::frontend {
namespace {

class Expander {
public:
  Expander(llvm::StringRef folder, TextReader read) : folder(folder), read(read) {}

  std::vector<std::string> expanded;

  llvm::Error expand(llvm::ArrayRef<std::string> arguments, unsigned depth) {
    while (!arguments.empty()) {
      llvm::StringRef argument = arguments.consume_front();
      llvm::SmallVector<llvm::StringRef> files;
      if (argument.consume_front("@")) {
        files.push_back(argument);
      } else if (argument == "--options-file" || argument == "-optf") {
        if (arguments.empty())
          return llvm::createStringError("'" + argument + "' needs a file name");
        llvm::StringRef(arguments.consume_front()).split(files, ',');
      } else if (argument.consume_front("--options-file=") || argument.consume_front("-optf=")) {
        argument.split(files, ',');
      } else {
        expanded.push_back(argument.str());
      }
      for (const llvm::StringRef file : files)
        if (llvm::Error error = expandFile(support::joinPath(folder, file), depth + 1))
          return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error expandFile(llvm::StringRef path, unsigned depth) {
    if (depth > kMaxResponseFileDepth)
      return llvm::createStringError(
          llvm::formatv("response files nest deeper than the limit of {0}: does '{1}' name itself?",
                        kMaxResponseFileDepth, path));
    llvm::Expected<std::string> text = read(path);
    if (!text)
      return llvm::createStringError("cannot read the response file '" + path +
                                     "': " + toString(text.takeError()));
    const std::vector<std::string> arguments = splitCommand(*text);
    argumentsSeen += arguments.size() + 1;
    bytesSeen += text->size();
    if (argumentsSeen > kMaxArguments || bytesSeen > support::kMaxSourceMebibytes << 20)
      return llvm::createStringError(
          llvm::formatv("response files exceed the limit of {0} arguments or {1} MiB",
                        kMaxArguments, support::kMaxSourceMebibytes));
    return expand(arguments, depth);
  }

  llvm::StringRef folder;
  TextReader read;
  uint64_t argumentsSeen = 0;
  uint64_t bytesSeen = 0;
};

} // namespace

// LLVM's splitter drops every backslash, even in quotes, which spoils nvcc's `\,` and macros whose
// values are strings with escapes.
std::vector<std::string> splitCommand(llvm::StringRef command) {
  std::vector<std::string> arguments;
  bool isInArgument = false;
  std::optional<char> quote;
  for (size_t at = 0; at < command.size(); ++at) {
    const char character = command[at];
    const bool escapes = character == '\\' && quote != '\'' && at + 1 < command.size() &&
                         (!quote || llvm::StringRef("\"\\$`\n").contains(command[at + 1]));
    if (escapes && command[++at] == '\n')
      continue;
    if (!quote && llvm::isSpace(character)) {
      isInArgument = false;
      continue;
    }
    if (!std::exchange(isInArgument, true))
      arguments.emplace_back();
    if (quote == character)
      quote.reset();
    else if (!quote && (character == '"' || character == '\''))
      quote = character;
    else
      arguments.back() += command[at];
  }
  return arguments;
}

llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> arguments,
                                                             llvm::StringRef folder,
                                                             TextReader read) {
  Expander expander(folder, read);
  if (llvm::Error error = expander.expand(arguments, 0))
    return error;
  return std::move(expander.expanded);
}

} // namespace indexlint::frontend
