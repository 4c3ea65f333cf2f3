#pragma once

#include "checks/frontend/build/Compilation.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// The toolkit installed in a folder, as NVIDIA, conda or a distribution lays it out.
llvm::Expected<Toolkit> toolkitIn(llvm::StringRef root);

/// The toolkit that an nvcc belongs to. A bare name is looked for on PATH.
std::optional<Toolkit> toolkitOfCompiler(llvm::StringRef nvcc);

/// The first toolkit that CUDA_HOME, CUDA_PATH, nvcc on PATH or the usual folders lead to.
std::optional<Toolkit> findToolkit();

/// Whether a folder holds the headers of some toolkit's runtime, or those of its C++ libraries.
bool isToolkitIncludeFolder(llvm::StringRef folder);

/// Whether the name in an `#include` is that of one of the toolkit's headers.
bool comesWithToolkit(llvm::StringRef header);

/// The folders on the system's own include path that hold a toolkit other than the chosen one.
std::vector<std::string> systemFoldersOfOtherToolkits(const std::optional<Toolkit> &chosen);

} // namespace indexlint::frontend
