#include "tests/fuzz/Properties.h"

#include "checks/frontend/build/CompilationDatabase.h"
#include "checks/frontend/build/CompilerFlags.h"
#include "checks/frontend/build/ResponseFiles.h"
#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/NvccSpelling.h"
#include "checks/support/files/SourceText.h"
#include "runtime-verify/instrument/Coverage.h"
#include "runtime-verify/record/Recording.h"

namespace indexlint {
namespace {

llvm::SmallVector<llvm::StringRef> linesOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  return lines;
}

llvm::StringRef checkSource(llvm::StringRef bytes) {
  const std::optional<std::string> text = llvm::expectedToOptional(support::decodeSource(bytes));
  if (!text)
    return bytes.contains('\0') || support::ByteOrderMark::of(bytes).unitBytes > 1
               ? ""
               : "only a zero byte or damaged wide text is refused";
  if (text->find_first_of("\r\0", 0, 2) != std::string::npos)
    return "decoded text has no zero and no carriage return";
  const std::string respelled = frontend::respellForClang(*text).value_or(*text);
  if (llvm::count(respelled, '\n') != llvm::count(*text, '\n'))
    return "respelling keeps the lines";
  for (const auto [before, after] : llvm::zip(linesOf(*text), linesOf(respelled)))
    if (after.size() != before.size() && after.size() - before.size() > after.count("${"))
      return "a line grows only by a name for each braced list";
  for (const frontend::Directive &directive : frontend::scanDirectives(*text))
    if (directive.end > text->size() || !directive.argument.contains(directive.includedName()))
      return "a directive lies within the text";
  return "";
}

llvm::StringRef checkFlags(llvm::StringRef command) {
  for (const frontend::FlagDialect dialect :
       {frontend::FlagDialect::Nvcc, frontend::FlagDialect::Gcc}) {
    const std::optional<frontend::CompilerFlags> flags = llvm::expectedToOptional(
        frontend::translateFlags(frontend::splitCommand(command), dialect, "/absent"));
    if (!flags)
      continue;
    // Clang would take the next argument for the value.
    for (const llvm::StringRef flag : flags->forClang)
      if (!flag.starts_with('-') ||
          llvm::is_contained({"-D", "-U", "-I", "-isystem", "-include", "-iquote"}, flag))
        return "each flag is joined to a value";
    if (flags->architecture &&
        frontend::Architecture::fromName(flags->architecture->name()) != flags->architecture)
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
  const auto arguments = llvm::expectedToOptional(
      frontend::expandResponseFiles(frontend::splitCommand(parts[0]), "", read));
  for (const llvm::StringRef argument : arguments.value_or(std::vector<std::string>{}))
    if (argument.starts_with('@') || argument == "--options-file")
      return "no response file is left";
  return "";
}

llvm::StringRef checkDatabase(llvm::StringRef json) {
  llvm::Expected<frontend::CompilationDatabase> database =
      frontend::CompilationDatabase::fromJson(json, "/absent");
  if (!database)
    return toString(database.takeError()).empty() ? "a refusal says why" : "";
  const frontend::CompileCommand *command =
      database->commandNear("/absent/a.cu", support::Language::Cuda);
  return command == nullptr || database->commandFor(command->file) == command
             ? ""
             : "each command is found by its file";
}

llvm::StringRef checkRecording(llvm::StringRef journal) {
  llvm::Expected<record::Recording> recording = record::parseJournal(journal, "/run");
  if (!recording)
    return toString(recording.takeError()).empty() ? "a refusal says why" : "";
  for (const record::RecordedLaunch &launch : recording->launches) {
    const Replay &replay = launch.replay;
    const auto fits = [&](const auto &holder) {
      return llvm::all_of(holder.contents, [&](const Replay::Scalar &scalar) {
        return runtime::isWellFormed(scalar, holder.bytes, replay.buffers.size());
      });
    };
    if (!llvm::all_of(replay.buffers, fits) || !llvm::all_of(replay.arguments, fits))
      return "every value lies within its holder, and every pointer names a buffer";
    for (const llvm::StringRef file :
         llvm::map_range(launch.buffers, std::mem_fn(&record::RecordedBuffer::contents)))
      if (!file.empty() && file.rsplit('/').first != "/run/data")
        return "contents lie within the recording";
  }
  return "";
}

constexpr FuzzTarget kTargets[] = {{"source", checkSource},
                                   {"flags", checkFlags},
                                   {"response-files", checkResponseFiles},
                                   {"database", checkDatabase},
                                   {"recording", checkRecording}};

} // namespace

llvm::ArrayRef<FuzzTarget> fuzzTargets() { return kTargets; }

} // namespace indexlint
