#pragma once

#include "checks/frontend/Compilation.h"

#include <string>
#include <vector>

namespace indexlint {

/// The header that comes before every CUDA file.
std::string preludePath();

/// The command line of Clang's driver for a compilation, without the file and the prelude.
std::vector<std::string> clangArguments(const Compilation &compilation);

} // namespace indexlint
