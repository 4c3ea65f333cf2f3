#pragma once

#include "tool/cli/ExitStatus.h"

#include "llvm/ADT/ArrayRef.h"

namespace indexlint::cli {

/// `--lsp`. The arguments are the command line's, which the editor may add to.
ExitStatus runServer(llvm::ArrayRef<const char *> arguments, llvm::StringRef version);

} // namespace indexlint::cli
