#pragma once

#include "tool/cli/ExitStatus.h"
#include "tool/cli/Options.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

// The commands that analyse files. Each prints all that it has to say, but for the error.

namespace indexlint::cli {

/// Lays it over the file that it stands for, if the options name one.
llvm::Error readStandardInput(Options &options);

/// Reports findings, or fixes them. `version` is the program's.
llvm::Expected<ExitStatus> runLint(const Options &options, llvm::StringRef version);

/// Shows a launch's map, or a stage of the analysis.
llvm::Expected<ExitStatus> runView(const Options &options);

/// Gives the status of the command that it runs.
llvm::Expected<ExitStatus> runRecord(const Options &options);

} // namespace indexlint::cli
