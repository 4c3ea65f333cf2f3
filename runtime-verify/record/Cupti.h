#pragma once

#include "checks/frontend/build/Compilation.h"

namespace indexlint::record {

/// The CUPTI library for a command, as a path or as a name for the loader. `ownPrefix` is where
/// this program is installed.
std::optional<std::string> findCupti(const std::string &program, llvm::StringRef ownPrefix,
                                     const std::optional<frontend::Toolkit> &toolkit);

} // namespace indexlint::record
