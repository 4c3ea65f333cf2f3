#pragma once

#include "checks/frontend/build/Reading.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// The program's folder under XDG_CACHE_HOME, or empty if the user has no such place.
std::string defaultCacheFolder();

/// What a configuration file says about how to compile the files that it governs.
struct ConfiguredFlags {
  /// In nvcc's or Clang's spelling.
  std::vector<std::string> compilerFlags;
  /// Such as "sm_80", or empty.
  std::string architecture;
  /// The configuration file: errors name it, and relative paths start from its folder.
  std::string origin;
  std::vector<LibraryRow> library = {};
};

/// What the user said about how to compile. An empty string is an option that was not given.
struct ProjectOptions {
  /// -I
  std::vector<std::string> includeFolders;
  /// -D, as NAME or NAME=VALUE.
  std::vector<std::string> defines;
  /// --std, such as "c++17".
  std::string standard;
  /// The flags after `--`, in nvcc's or Clang's spelling.
  std::vector<std::string> compilerFlags;
  /// --extra-arg: passed to Clang as they are.
  std::vector<std::string> extraArguments;
  /// -p: a compile_commands.json, the folder that holds it, or "none" not to look for one.
  std::string buildFolder;
  /// --arch, such as "sm_80" or "sm_80,sm_90a".
  std::string architecture;
  /// --cuda-path: a folder, or "none" for the built-in headers.
  std::string cudaPath;
  /// Where to keep what later runs can reuse; empty to keep nothing.
  std::string cacheFolder = defaultCacheFolder();
  /// UTF-8 text to read in place of files, which need not exist.
  Overlays::TextsByPath overlays;
  /// If set, asked for each file that is compiled. Its flags override a database's, and the options
  /// above override them.
  std::function<llvm::Expected<ConfiguredFlags>(llvm::StringRef file)> configuredFlagsFor;
};

/// Decides how each file is compiled, from the user's options and any compilation database.
class Project {
public:
  /// Fails, with one line for the user, if an option is wrong.
  static llvm::Expected<Project> open(const ProjectOptions &options);

  Project(Project &&) noexcept;
  Project &operator=(Project &&) noexcept;
  ~Project();

  const ProjectOptions &options() const;
  const Overlays &overlays() const;

  /// Fails if the file's entry in the database, or its configured flags, cannot be used. Does not
  /// read the file.
  llvm::Expected<Compilation> compilationFor(llvm::StringRef file);

  /// The same, with what was chosen when the file was read.
  llvm::Expected<Compilation> compilationAsRead(llvm::StringRef file);
  void noteReading(llvm::StringRef file, Reading reading);
  const std::map<std::string, Reading> &readings() const;

  /// Whether a compilation database has a command that compiles this C or C++ file as CUDA.
  bool isBuiltAsCuda(llvm::StringRef file);

  /// The CUDA files of the header's repository that include it, directly or not, nearest first.
  std::vector<std::string> includersOf(llvm::StringRef header, size_t most);
  std::optional<std::string> includerOf(llvm::StringRef header);

private:
  struct State;
  explicit Project(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace indexlint::frontend
