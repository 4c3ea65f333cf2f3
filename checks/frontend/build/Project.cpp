#include "checks/frontend/build/Project.h"

#include "checks/frontend/build/ClangArguments.h"
#include "checks/frontend/build/CompilationDatabase.h"
#include "checks/frontend/build/CompilerFlags.h"
#include "checks/frontend/build/Repository.h"
#include "checks/frontend/build/ResponseFiles.h"
#include "checks/frontend/build/ToolkitSearch.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <map>

namespace indexlint::frontend {
namespace {

constexpr llvm::StringLiteral kNone = "none";

/// Flags that a person wrote for this program, where an unknown one is a mistake.
llvm::Expected<CompilerFlags> translateWritten(llvm::ArrayRef<std::string> words,
                                               const std::string &architecture,
                                               llvm::StringRef folder) {
  auto arguments = expandResponseFiles(words, folder, support::readSource);
  if (!arguments)
    return arguments.takeError();
  llvm::Expected<CompilerFlags> flags = translateFlags(*arguments, FlagDialect::Nvcc, folder);
  if (!flags)
    return flags;
  if (!flags->unknown.empty())
    return llvm::createStringError("unknown compiler flag '" + flags->unknown.front() +
                                   "'; leave it out, or give it to Clang with --extra-arg");
  if (!architecture.empty()) {
    llvm::Expected<std::vector<Architecture>> named = Architecture::fromList(architecture);
    if (!named)
      return named.takeError();
    flags->architecture = named->front();
    flags->furtherReadings.assign(named->begin() + 1, named->end());
    flags->builtFor.clear();
  }
  return flags;
}

llvm::Expected<CompilerFlags> flagsOfConfiguration(const ConfiguredFlags &configured) {
  const std::string folder =
      support::canonicalPath(llvm::sys::path::parent_path(configured.origin));
  llvm::Expected<CompilerFlags> flags =
      translateWritten(configured.compilerFlags, configured.architecture, folder);
  if (!flags)
    return llvm::createStringError("in " + configured.origin + ": " + toString(flags.takeError()));
  return flags;
}

llvm::Expected<CompilerFlags> flagsOfUser(const ProjectOptions &options) {
  std::vector<std::string> own;
  for (const std::string &folder : options.includeFolders)
    own.insert(own.end(), {"-I", folder});
  for (const std::string &define : options.defines)
    own.insert(own.end(), {"-D", define});
  if (!options.standard.empty())
    own.insert(own.end(), {"-std", options.standard});
  llvm::Expected<CompilerFlags> flags = translateFlags(own, FlagDialect::Gcc, "");
  if (!flags)
    return flags;

  llvm::Expected<CompilerFlags> trailing =
      translateWritten(options.compilerFlags, options.architecture, "");
  if (!trailing)
    return trailing;
  flags->append(*trailing);
  if (!options.cudaPath.empty())
    flags->cudaPath = options.cudaPath;
  return flags;
}

/// What nvcc adds to every command. A flag there that is not known is nvcc's to refuse.
llvm::Expected<CompilerFlags> flagsInEnvironment(const char *variable) {
  llvm::Expected<CompilerFlags> flags = translateFlags(
      splitCommand(llvm::sys::Process::GetEnv(variable).value_or("")), FlagDialect::Nvcc, "");
  if (!flags)
    return llvm::createStringError("in " + llvm::Twine(variable) + ": " +
                                   toString(flags.takeError()));
  return flags;
}

/// The folder that a flag adds to the search for headers, or nothing.
llvm::StringRef includeFolderOf(llvm::StringRef flag) {
  return flag.consume_front("-I") || flag.consume_front("-isystem") ? flag : "";
}

/// Only an installed one has the generated headers.
bool isTorchIncludeFolder(llvm::StringRef folder) {
  return llvm::sys::fs::exists(folder + "/ATen/core/TensorBody.h") ||
         folder.rtrim('/').ends_with("/torch/csrc/api/include");
}

/// Stands in for the flags that a build system would have given.
void guessFlags(Repository &repository, llvm::StringRef file, std::vector<std::string> &flags) {
  for (const std::string &macro : repository.cudaSwitchesFor(file))
    if (!isMacroInFlags(flags, macro))
      flags.push_back("-D" + macro);
  // Other headers are looked for once they turn out to be missing, but the likes of "error.h" must
  // be found before the system's. These folders would also come before any that the user named.
  if (llvm::all_of(flags, [](llvm::StringRef flag) { return includeFolderOf(flag).empty(); }))
    for (const std::string &folder : repository.mainFoldersFor(file))
      flags.push_back("-iquote" + folder);
}

} // namespace

std::string defaultCacheFolder() {
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? support::joinPath(folder, "cuda-index-lint")
                                                  : "";
}

struct Project::State {
  ProjectOptions options;
  Overlays overlays;
  CompilerFlags userFlags;
  CompilerFlags nvccFirst;
  CompilerFlags nvccLast;
  /// The one that the user chose, or else the one that was found.
  std::optional<Toolkit> toolkit;
  std::optional<CompilationDatabase> givenDatabase;

  std::map<std::string, std::optional<CompilationDatabase>> databasesByFolder;
  std::map<std::string, Reading> readings;
  std::map<std::string, Repository> repositoriesByRoot;
  std::map<std::string, std::optional<Toolkit>> toolkitsByOrigin;

  Repository &repositoryAt(const std::string &root) {
    return repositoriesByRoot.try_emplace(root, root, overlays).first->second;
  }

  /// Null if there is none.
  llvm::Expected<const CompilationDatabase *> databaseFor(llvm::StringRef file,
                                                          llvm::StringRef root) {
    if (givenDatabase)
      return &*givenDatabase;
    if (options.buildFolder == kNone)
      return nullptr;
    const llvm::StringRef top = root.empty() ? llvm::sys::path::parent_path(file) : root;
    for (const std::string &folder : support::foldersAbove(file, top)) {
      if (!databasesByFolder.contains(folder)) {
        std::optional<CompilationDatabase> database;
        if (const std::optional<std::string> path = CompilationDatabase::findIn(folder))
          if (llvm::Error error = CompilationDatabase::load(*path).moveInto(database))
            return llvm::createStringError(toString(std::move(error)) + "; -p none ignores it");
        databasesByFolder[folder] = std::move(database);
      }
      if (const std::optional<CompilationDatabase> &database = databasesByFolder[folder])
        return &*database;
    }
    return nullptr;
  }

  /// The build's own toolkit, unless the user chose one.
  std::optional<Toolkit> toolkitFor(const CompileCommand *command, const CompilerFlags &flags) {
    if (!userFlags.cudaPath.empty() || command == nullptr ||
        (flags.cudaPath.empty() && !command->isNvcc()))
      return toolkit;
    const auto [known, isNew] =
        toolkitsByOrigin.try_emplace(flags.cudaPath.empty() ? command->compiler : flags.cudaPath);
    if (isNew)
      known->second = flags.cudaPath.empty() ? toolkitOfCompiler(command->compiler)
                                             : llvm::expectedToOptional(toolkitIn(flags.cudaPath));
    return known->second ? known->second : toolkit;
  }
};

Project::Project(std::unique_ptr<State> state) : state(std::move(state)) {}
Project::Project(Project &&) noexcept = default;
Project &Project::operator=(Project &&) noexcept = default;
Project::~Project() = default;

llvm::Expected<Project> Project::open(const ProjectOptions &options) {
  auto state = std::make_unique<State>();
  state->options = options;
  state->overlays = Overlays(options.overlays);
  if (llvm::Error error = flagsOfUser(options).moveInto(state->userFlags))
    return error;

  if (llvm::Error error = flagsInEnvironment("NVCC_PREPEND_FLAGS").moveInto(state->nvccFirst))
    return error;
  if (llvm::Error error = flagsInEnvironment("NVCC_APPEND_FLAGS").moveInto(state->nvccLast))
    return error;

  const std::string &cudaPath = state->userFlags.cudaPath;
  if (cudaPath.empty())
    state->toolkit = findToolkit();
  else if (cudaPath != kNone)
    if (llvm::Error error = toolkitIn(cudaPath).moveInto(state->toolkit))
      return llvm::createStringError(toString(std::move(error)) +
                                     "; --cuda-path none uses the built-in headers");

  if (!options.buildFolder.empty() && options.buildFolder != kNone)
    if (llvm::Error error =
            CompilationDatabase::load(options.buildFolder).moveInto(state->givenDatabase))
      return error;
  return Project(std::move(state));
}

const ProjectOptions &Project::options() const { return state->options; }

const Overlays &Project::overlays() const { return state->overlays; }

llvm::Expected<Compilation> Project::compilationFor(llvm::StringRef file) {
  const std::string path = support::canonicalPath(file);
  const std::string root = Repository::rootOf(path);
  const support::Language language =
      support::languageOfSource(file).value_or(support::Language::Cuda);

  llvm::Expected<const CompilationDatabase *> database = state->databaseFor(path, root);
  if (!database)
    return database.takeError();
  const CompileCommand *own = *database == nullptr ? nullptr : (*database)->commandFor(path);
  const CompileCommand *command =
      own != nullptr || *database == nullptr ? own : (*database)->commandNear(path, language);

  CompilerFlags flags;
  if (command != nullptr)
    if (llvm::Error error = command->flags().moveInto(flags))
      return llvm::createStringError("in the compilation database: " + toString(std::move(error)));
  if (own == nullptr)
    flags.language.reset();
  if (command != nullptr ? command->isNvcc() : language == support::Language::Cuda) {
    const CompilerFlags ofCommand = std::exchange(flags, state->nvccFirst);
    flags.append(ofCommand);
    flags.append(state->nvccLast);
  }
  ConfiguredFlags settings;
  if (state->options.configuredFlagsFor)
    if (llvm::Error error = state->options.configuredFlagsFor(file).moveInto(settings))
      return error;
  llvm::Expected<CompilerFlags> configured = flagsOfConfiguration(settings);
  if (!configured)
    return configured.takeError();
  flags.append(*configured);
  flags.append(state->userFlags);

  Compilation compilation;
  compilation.file = file;
  // A build may compile host files as CUDA, but a CUDA file is never anything else.
  compilation.language =
      language == support::Language::Cuda ? language : flags.language.value_or(language);
  compilation.toolkit = state->toolkitFor(command, flags);
  compilation.architecture = flags.architecture.value_or(Architecture{});
  compilation.isArchitectureGiven = flags.architecture.has_value();
  compilation.furtherReadings = flags.furtherReadings;
  compilation.hasFlagsOfBuild = own != nullptr;
  flags.builtFor.erase(compilation.architecture.number);
  compilation.otherArchitectures.assign(flags.builtFor.begin(), flags.builtFor.end());
  compilation.cacheFolder = state->options.cacheFolder;
  compilation.overlays = state->overlays;
  compilation.library = std::move(settings.library);
  compilation.flags = std::move(flags.forClang);
  // The chosen toolkit's folders are added later; another's headers would not mix with them.
  llvm::erase_if(compilation.flags, [](llvm::StringRef flag) {
    const llvm::StringRef folder = includeFolderOf(flag);
    return !folder.empty() && isToolkitIncludeFolder(folder);
  });
  // PyTorch is a library like any other, however its folders are named.
  for (std::string &flag : compilation.flags)
    if (const llvm::StringRef folder = includeFolderOf(flag);
        flag.starts_with("-I") && isTorchIncludeFolder(folder))
      flag = "-isystem" + folder.str();
  if (own == nullptr && !root.empty()) {
    compilation.repository = root;
    guessFlags(state->repositoryAt(root), path, compilation.flags);
  }
  const std::string &standard =
      compilation.language == support::Language::C ? flags.cStandard : flags.cxxStandard;
  if (!standard.empty())
    compilation.flags.push_back("-std=" + standard);
  llvm::append_range(compilation.flags, state->options.extraArguments);
  return compilation;
}

void Project::noteReading(llvm::StringRef file, Reading reading) {
  state->readings[file.str()] = std::move(reading);
}

const std::map<std::string, Reading> &Project::readings() const { return state->readings; }

llvm::Expected<Compilation> Project::compilationAsRead(llvm::StringRef file) {
  llvm::Expected<Compilation> compilation = compilationFor(file);
  if (compilation)
    state->readings[file.str()].applyTo(*compilation);
  return compilation;
}

bool Project::isBuiltAsCuda(llvm::StringRef file) {
  // What is wrong with a database is said when a file is compiled by it.
  const std::string path = support::canonicalPath(file);
  const CompilationDatabase *database =
      llvm::expectedToOptional(state->databaseFor(path, Repository::rootOf(path)))
          .value_or(nullptr);
  const CompileCommand *command = database != nullptr ? database->commandFor(path) : nullptr;
  return command != nullptr &&
         llvm::expectedToOptional(command->flags()).value_or(CompilerFlags()).language ==
             support::Language::Cuda;
}

std::vector<std::string> Project::includersOf(llvm::StringRef header, size_t most) {
  const std::string path = support::canonicalPath(header);
  const std::string root = Repository::rootOf(path);
  if (root.empty())
    return {};
  std::vector<std::string> includers = state->repositoryAt(root).findIncluders(path, most);
  if (llvm::sys::path::is_relative(header))
    for (std::string &includer : includers)
      includer = support::relativePath(includer);
  return includers;
}

std::optional<std::string> Project::includerOf(llvm::StringRef header) {
  const std::vector<std::string> nearest = includersOf(header, 1);
  return nearest.empty() ? std::nullopt : std::optional(nearest.front());
}

} // namespace indexlint::frontend
