#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace indexlint::support {

/// The one of `known` that `name` is most likely a slip for, with at most `mostEdits` characters
/// wrong. By default a third of them may be.
std::optional<llvm::StringRef> nearestName(llvm::StringRef name,
                                           llvm::ArrayRef<llvm::StringRef> known,
                                           std::optional<size_t> mostEdits = std::nullopt);

} // namespace indexlint::support
