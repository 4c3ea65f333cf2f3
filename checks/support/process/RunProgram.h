#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace indexlint::support {

struct ProgramOutput {
  bool hasSucceeded = false;
  std::string out;
  std::string errors;
};

/// Runs it to its end. `command` begins with the program's own name. Without an `environment` it
/// gets this process's.
llvm::Expected<ProgramOutput>
runProgram(llvm::StringRef path, llvm::ArrayRef<llvm::StringRef> command,
           llvm::StringRef input = "",
           std::optional<llvm::ArrayRef<llvm::StringRef>> environment = std::nullopt);

} // namespace indexlint::support
