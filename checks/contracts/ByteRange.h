#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace indexlint::contracts {

struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;
};

/// Sorts the ranges, and joins those that touch.
void normalise(std::vector<ByteRange> &ranges);
/// The first byte of `wanted` that `present` lacks. Both are normalised.
std::optional<int64_t> firstMissing(llvm::ArrayRef<ByteRange> wanted,
                                    llvm::ArrayRef<ByteRange> present);

} // namespace indexlint::contracts
