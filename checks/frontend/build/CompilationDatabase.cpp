#include "checks/frontend/build/CompilationDatabase.h"

#include "checks/frontend/build/ResponseFiles.h"
#include "checks/frontend/text/Limits.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"
#include "checks/support/text/JsonText.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace indexlint::frontend {
namespace {

constexpr llvm::StringLiteral kDatabaseName = "compile_commands.json";

bool isLauncher(llvm::StringRef word) {
  return word.contains('=') ||
         llvm::is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache", "env"},
                            llvm::sys::path::stem(word));
}

llvm::Expected<CompileCommand> readEntry(const llvm::json::Value &value, llvm::StringRef folder) {
  const llvm::json::Object *entry = value.getAsObject();
  if (entry == nullptr || !entry->getString("file"))
    return llvm::createStringError("has no \"file\"");
  std::vector<std::string> words;
  if (const llvm::json::Array *arguments = entry->getArray("arguments")) {
    for (const llvm::json::Value &argument : *arguments) {
      if (!argument.getAsString())
        return llvm::createStringError("has an argument that is not a string");
      words.push_back(argument.getAsString()->str());
    }
  } else {
    words = splitCommand(entry->getString("command").value_or(""));
  }
  const auto compiler = llvm::find_if_not(words, isLauncher);
  if (compiler == words.end())
    return llvm::createStringError("has no \"command\" or \"arguments\"");
  CompileCommand command;
  command.folder = support::joinPath(folder, entry->getString("directory").value_or("."));
  command.file =
      support::canonicalPath(support::joinPath(command.folder, *entry->getString("file")));
  command.compiler = *compiler;
  command.arguments.assign(std::next(compiler), words.end());
  return command;
}

} // namespace

bool CompileCommand::isNvcc() const { return llvm::sys::path::filename(compiler).contains("nvcc"); }

llvm::Expected<CompilerFlags> CompileCommand::flags() const {
  auto expanded = expandResponseFiles(arguments, folder, support::readSource);
  if (!expanded)
    return expanded.takeError();
  return translateFlags(*expanded, isNvcc() ? FlagDialect::Nvcc : FlagDialect::Gcc, folder);
}

llvm::Expected<CompilationDatabase> CompilationDatabase::load(llvm::StringRef path) {
  const std::string file =
      llvm::sys::fs::is_directory(path) ? support::joinPath(path, kDatabaseName) : path.str();
  const auto failure = [&](const llvm::Twine &cause) {
    return llvm::createStringError("cannot use the compilation database '" + file + "': " + cause);
  };
  if (!llvm::sys::fs::is_regular_file(file))
    return failure("no such file (CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)");
  const auto bytes = llvm::MemoryBuffer::getFile(file);
  if (!bytes)
    return failure(bytes.getError().message());
  llvm::Expected<std::string> json = support::decodeSource((*bytes)->getBuffer());
  if (!json)
    return failure(toString(json.takeError()));
  auto database = fromJson(support::validUtf8(*json),
                           llvm::sys::path::parent_path(support::canonicalPath(file)));
  if (!database)
    return failure(toString(database.takeError()));
  return database;
}

llvm::Expected<CompilationDatabase> CompilationDatabase::fromJson(llvm::StringRef json,
                                                                  llvm::StringRef folder) {
  if (support::nestsDeeperThan(json, kMaxJsonDepth))
    return llvm::createStringError(
        llvm::formatv("it nests deeper than the limit of {0}", kMaxJsonDepth));
  llvm::Expected<llvm::json::Value> root = llvm::json::parse(json);
  if (!root)
    return llvm::createStringError("it is not JSON: " + toString(root.takeError()));
  if (root->getAsArray() == nullptr)
    return llvm::createStringError("it is not a list of commands");
  CompilationDatabase database;
  for (const auto [index, entry] : llvm::enumerate(*root->getAsArray())) {
    // Ninja writes one for each step that runs nothing.
    if (const llvm::json::Object *step = entry.getAsObject();
        step != nullptr && step->getString("command") == "" && step->get("arguments") == nullptr)
      continue;
    llvm::Expected<CompileCommand> command = readEntry(entry, folder);
    if (!command)
      return llvm::createStringError("entry " + llvm::Twine(index + 1) + " " +
                                     toString(command.takeError()));
    const auto [known, isNew] =
        database.indexOfFile.try_emplace(command->file, database.commands.size());
    if (isNew)
      database.commands.push_back(std::move(*command));
    // Tools that watch a build also record the host compiler's runs that nvcc starts.
    else if (command->isNvcc() && !database.commands[known->second].isNvcc())
      database.commands[known->second] = std::move(*command);
  }
  return database;
}

std::optional<std::string> CompilationDatabase::findIn(llvm::StringRef folder) {
  std::vector<std::string> candidates = {folder.str()};
  for (const std::string &child : support::listFolder(folder)) {
    const llvm::StringRef name = llvm::sys::path::filename(child);
    if (name.contains_insensitive("build") || name == "out")
      candidates.push_back(child);
  }
  for (const std::string &candidate : candidates)
    if (std::string path = support::joinPath(candidate, kDatabaseName);
        llvm::sys::fs::is_regular_file(path))
      return path;
  return std::nullopt;
}

const CompileCommand *CompilationDatabase::commandFor(llvm::StringRef file) const {
  const auto found = indexOfFile.find(file);
  return found == indexOfFile.end() ? nullptr : &commands[found->second];
}

const CompileCommand *CompilationDatabase::commandNear(llvm::StringRef file,
                                                       support::Language language) const {
  const CompileCommand *nearest = nullptr;
  size_t nearestDepth = 0;
  for (const CompileCommand &command : commands) {
    if (support::languageOfSource(command.file) != language)
      continue;
    if (const size_t depth = support::sharedDepth(file, command.file); depth > nearestDepth) {
      nearest = &command;
      nearestDepth = depth;
    }
  }
  return nearest;
}

} // namespace indexlint::frontend
