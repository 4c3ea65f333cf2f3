#include "tests/fuzz/Properties.h"

#include "checks/frontend/CompilationDatabase.h"
#include "checks/frontend/CompilerFlags.h"
#include "checks/frontend/NvccSpelling.h"
#include "checks/frontend/ResponseFiles.h"
#include "checks/frontend/SourceText.h"
#include "checks/frontend/TextScan.h"

#include "llvm/Support/JSON.h"

namespace indexlint {
namespace {

llvm::StringRef checkSource(llvm::StringRef bytes) {
  const std::optional<std::string> text = llvm::expectedToOptional(decodeSource(bytes));
  if (!text)
    return bytes.contains('\0') ? "" : "only a zero byte makes a file binary";
  if (!llvm::json::isUTF8(*text) || !isPlainText(*text))
    return "decoded text is plain UTF-8";
  const std::string respelled = respellForClang(*text).value_or(*text);
  if (respelled.size() != text->size())
    return "respelling keeps the size";
  for (const auto [before, after] : llvm::zip(*text, respelled))
    if ((before == '\n') != (after == '\n'))
      return "respelling keeps the lines";
  for (const Directive &directive : scanDirectives(*text))
    if (directive.end > text->size() || !directive.argument.contains(directive.includedName()))
      return "a directive lies within the text";
  return "";
}

llvm::StringRef checkFlags(llvm::StringRef command) {
  for (const FlagDialect dialect : {FlagDialect::Nvcc, FlagDialect::Gcc}) {
    const std::optional<CompilerFlags> flags =
        llvm::expectedToOptional(translateFlags(splitCommand(command), dialect, "/absent"));
    if (!flags)
      continue;
    // Clang would take the next argument for the value.
    for (const llvm::StringRef flag : flags->forClang)
      if (!flag.starts_with('-') ||
          llvm::is_contained({"-D", "-U", "-I", "-isystem", "-include", "-iquote"}, flag))
        return "each flag is joined to a value";
    if (flags->architecture &&
        Architecture::fromName(flags->architecture->name()) != flags->architecture)
      return "an architecture's name reads back";
  }
  return "";
}

/// The input is a command and then the files named 1, 2 and so on, with `|` between them.
llvm::StringRef checkResponseFiles(llvm::StringRef input) {
  llvm::SmallVector<llvm::StringRef> parts;
  input.split(parts, '|');
  const auto read = [&](llvm::StringRef name) -> llvm::Expected<std::string> {
    size_t index = 0;
    if (name.getAsInteger(10, index) || index >= parts.size())
      return llvm::createStringError("absent");
    return parts[index].str();
  };
  const auto arguments =
      llvm::expectedToOptional(expandResponseFiles(splitCommand(parts[0]), "", read));
  for (const llvm::StringRef argument : arguments.value_or(std::vector<std::string>{}))
    if (argument.starts_with('@') || argument == "--options-file")
      return "no response file is left";
  return "";
}

llvm::StringRef checkDatabase(llvm::StringRef json) {
  llvm::Expected<CompilationDatabase> database = CompilationDatabase::fromJson(json, "/absent");
  if (!database)
    return toString(database.takeError()).empty() ? "a refusal says why" : "";
  const CompileCommand *command = database->commandNear("/absent/a.cu", Language::Cuda);
  return command == nullptr || database->commandFor(command->file) == command
             ? ""
             : "each command is found by its file";
}

constexpr FuzzTarget kTargets[] = {{"source", checkSource},
                                   {"flags", checkFlags},
                                   {"response-files", checkResponseFiles},
                                   {"database", checkDatabase}};

} // namespace

llvm::ArrayRef<FuzzTarget> fuzzTargets() { return kTargets; }

} // namespace indexlint
