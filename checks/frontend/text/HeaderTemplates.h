#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

// The likes of `config.h.in`, from which a build makes a header.

namespace indexlint::frontend {

bool isHeaderTemplate(llvm::StringRef path);
llvm::StringRef headerOfTemplate(llvm::StringRef path);

/// The header with no option but CUDA chosen: what the build would fill in is a name that nothing
/// declares. Everything keeps its line and column.
std::string unconfiguredHeader(llvm::StringRef text);

} // namespace indexlint::frontend
