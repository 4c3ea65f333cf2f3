#pragma once

#include "checks/frontend/build/Compilation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace indexlint::frontend {

/// The header that comes before every CUDA file.
std::string preludePath();

/// A header that hides the user's macros when it is first included, and restores them the second
/// time. The prelude reads headers that nvcc does not, in which the likes of N are names.
std::string macroShieldPath();
std::string macroShieldOf(llvm::ArrayRef<std::string> flags);

/// The command line of Clang's driver for a compilation, without the file and the prelude.
std::vector<std::string> clangArguments(const Compilation &compilation);

/// The name of the macro that a flag defines or undefines, or nothing.
llvm::StringRef macroOfFlag(llvm::StringRef flag);

bool isMacroInFlags(llvm::ArrayRef<std::string> flags, llvm::StringRef macro);

/// Without the project's folders, its repository, and its macros other than `keptMacros`.
Compilation withoutProjectFlags(Compilation compilation, const llvm::StringSet<> &keptMacros = {});

} // namespace indexlint::frontend
