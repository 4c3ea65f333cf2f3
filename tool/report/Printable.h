#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace indexlint {

/// Valid UTF-8 that a terminal shows and does not obey: a control or direction character becomes
/// `<U+001B>`, and a byte that is not UTF-8 becomes `<FF>`.
std::string printable(llvm::StringRef text);

} // namespace indexlint
