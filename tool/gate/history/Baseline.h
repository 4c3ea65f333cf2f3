#pragma once

#include "tool/gate/spots/Fingerprint.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace indexlint::gate {

/// Fails, naming the file, if it is missing, is no baseline or is of a newer version.
llvm::Expected<std::vector<Fingerprint>> readBaseline(llvm::StringRef file);

/// JSON with one line an entry, sorted, so that it merges and reviews well.
void writeBaseline(std::vector<Fingerprint> entries, llvm::raw_ostream &out);

} // namespace indexlint::gate
