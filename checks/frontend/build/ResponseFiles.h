#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace indexlint::frontend {

using TextReader = llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef path)>;

/// Splits a command into arguments, with a shell's quotes and backslashes.
std::vector<std::string> splitCommand(llvm::StringRef command);

/// Puts the contents of each `@FILE`, `--options-file FILE` and `-optf FILE` in its place. Relative
/// names are taken from `folder`.
llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder, TextReader read);

} // namespace indexlint::frontend
