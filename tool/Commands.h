#pragma once

#include "tool/ExitStatus.h"
#include "tool/Options.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

// The commands that analyse files. Each prints all that it has to say, but for the error.

namespace indexlint {

/// Reports findings, or fixes them. `version` is the program's.
llvm::Expected<ExitStatus> runLint(const Options &options, llvm::StringRef version);

llvm::Expected<ExitStatus> runMap(const Options &options);

} // namespace indexlint
