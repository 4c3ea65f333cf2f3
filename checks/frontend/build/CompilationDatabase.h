#pragma once

#include "checks/frontend/build/CompilerFlags.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

struct CompileCommand {
  std::string folder;
  /// Canonical.
  std::string file;
  /// Without any launcher such as ccache.
  std::string compiler;
  std::vector<std::string> arguments;

  bool isNvcc() const;
  /// Reads the response files and translates.
  llvm::Expected<CompilerFlags> flags() const;
};

/// A compile_commands.json.
class CompilationDatabase {
public:
  static llvm::Expected<CompilationDatabase> load(llvm::StringRef path);
  /// `folder` is where the database lies.
  static llvm::Expected<CompilationDatabase> fromJson(llvm::StringRef json, llvm::StringRef folder);

  /// The database that lies in `folder`, or in a build folder directly below it.
  static std::optional<std::string> findIn(llvm::StringRef folder);

  /// The command that compiles a canonical path, or null.
  const CompileCommand *commandFor(llvm::StringRef file) const;
  /// The command of the nearest file in a language, or null.
  const CompileCommand *commandNear(llvm::StringRef file, support::Language language) const;

private:
  std::vector<CompileCommand> commands;
  llvm::StringMap<size_t> indexOfFile;
};

} // namespace indexlint::frontend
