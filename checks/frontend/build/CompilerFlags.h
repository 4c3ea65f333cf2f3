#pragma once

#include "checks/frontend/build/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// nvcc reads commas as separating values; GCC and Clang do not.
enum class FlagDialect : uint8_t { Nvcc, Gcc };

/// What a compiler's command line says about how to parse.
struct CompilerFlags {
  /// In Clang's spelling, each joined to its value.
  std::vector<std::string> forClang;
  std::string cxxStandard;
  std::string cStandard;
  std::optional<support::Language> language;
  /// The newest that the command builds for; the code is read for it.
  std::optional<Architecture> architecture;
  /// The numbers of all that are named.
  std::set<uint32_t> builtFor;
  /// The rest of a list that the user gave.
  std::vector<Architecture> furtherReadings;
  /// From Clang's --cuda-path.
  std::string cudaPath;
  /// Flags that are in neither the list of those that matter nor that of those that do not.
  std::vector<std::string> unknown;

  /// Adds flags that take precedence, as if they came later on the same command line.
  void append(const CompilerFlags &later);
};

/// Translates nvcc's, GCC's or Clang's arguments, without the compiler's name and with response
/// files already expanded. Relative paths are taken from `folder`, unless it is empty.
llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> arguments,
                                             FlagDialect dialect, llvm::StringRef folder);

} // namespace indexlint::frontend
