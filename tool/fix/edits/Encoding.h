#pragma once

#include "tool/fix/edits/Replacement.h"

namespace indexlint::fix {

/// The replacements in what `decodeSource` makes of `bytes`, as replacements in those bytes. No
/// other byte changes, and a new line ends as its neighbour does. Nothing if the result would not
/// be read back as the changed text.
std::optional<Replacements> encoded(llvm::StringRef bytes, llvm::StringRef text,
                                    llvm::ArrayRef<Replacement> replacements);

} // namespace indexlint::fix
