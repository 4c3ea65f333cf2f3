#pragma once

#include "checks/frontend/build/Compilation.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace indexlint::runtime {

/// One kernel, cut out of its file.
struct Excerpt {
  /// The declarations that it needs and all preprocessor lines, with the user's headers inlined.
  std::string source;
  /// An expression for its address.
  std::string kernel;
};

llvm::Expected<Excerpt> excerptKernel(const frontend::Compilation &compilation,
                                      llvm::StringRef linkName);

} // namespace indexlint::runtime
