#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace indexlint::support {

/// Valid UTF-8 that a terminal or a CI runner shows and does not obey. A control or direction
/// character becomes `<U+001B>`, as does one character of a leading `::` or of `##[`. A byte that
/// is not UTF-8 becomes `<FF>`.
std::string printable(llvm::StringRef text);

/// The same, for text that continues a line which is printable so far and not blank.
void appendPrintable(std::string &line, llvm::StringRef text);

/// Whether a `[` after this text would start a command to a CI runner, anywhere in a line.
bool endsInLogMarker(llvm::StringRef text);

} // namespace indexlint::support
