#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace indexlint::report {

/// For each line of a decoded text, the `primaryLocationLineHash` by which GitHub code scanning
/// follows an alert. GitHub's upload action works out the same value and warns if ours differs.
std::vector<std::string> hashLines(llvm::StringRef text);

} // namespace indexlint::report
