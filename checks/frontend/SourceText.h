#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace indexlint {

/// A file's text, in which the lines and byte columns of places count.
llvm::Expected<std::string> readSource(llvm::StringRef path);

} // namespace indexlint
