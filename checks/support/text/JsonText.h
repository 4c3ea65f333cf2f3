#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace indexlint::support {

/// With U+FFFD for each byte that is not UTF-8, which JSON cannot hold.
std::string validUtf8(llvm::StringRef text);

/// LLVM's parser recurses once a level, with no limit of its own.
bool nestsDeeperThan(llvm::StringRef json, int64_t deepest);

/// Prints one JSON value and a line end. Whatever in its strings a terminal or a CI runner would
/// obey is written as a `\u` escape, which leaves the value as it is.
void writeJsonText(llvm::raw_ostream &out, llvm::function_ref<void(llvm::json::OStream &)> write);

} // namespace indexlint::support
