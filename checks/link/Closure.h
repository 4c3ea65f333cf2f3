#pragma once

#include "checks/link/Linker.h"
#include "checks/support/bytes/Digest.h"

namespace indexlint::link {

/// The function first, then all that it mentions, directly or not, and the initialisers of their
/// globals.
std::vector<Routine> closureOf(Linker &linker, Routine root);

/// The other files whose device functions the kernel may call.
std::vector<std::string> helperUnitsOf(Linker &linker, Routine kernel);

/// Equal for two closures that do the same, whatever their names and places are. Nothing if part
/// of the code did not parse.
std::optional<support::Digest> digestOf(Linker &linker, llvm::ArrayRef<Routine> closure);

} // namespace indexlint::link
