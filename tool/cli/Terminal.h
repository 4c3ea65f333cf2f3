#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <cstddef>

namespace indexlint::cli {

/// Whether the stream is a terminal that takes colours, and NO_COLOR does not forbid them.
bool wantsColour(const llvm::raw_ostream &out);

/// Counts a step's files in a line on standard error, which vanishes after the last. It shows only
/// on a terminal.
void showProgress(llvm::StringRef step, size_t done, size_t total);

} // namespace indexlint::cli
