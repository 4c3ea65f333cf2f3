#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::fix {

/// `text` in the place of `length` bytes.
struct Replacement {
  size_t offset = 0;
  size_t length = 0;
  std::string text;

  size_t end() const { return offset + length; }
  bool operator==(const Replacement &) const = default;
};

/// In the order of their offsets and without overlaps, wherever they are applied.
using Replacements = std::vector<Replacement>;

/// Both sets, with what they share only once. Nothing if they contradict each other.
std::optional<Replacements> combined(Replacements first, llvm::ArrayRef<Replacement> second);

std::string applied(llvm::StringRef text, llvm::ArrayRef<Replacement> replacements);

/// Where an offset in the changed text was before. New text counts as the start of its replacement.
size_t offsetBefore(size_t offset, llvm::ArrayRef<Replacement> replacements);

/// Where the bytes from `begin` to `end` are in the changed text, with what is inserted at either
/// end of them.
std::pair<size_t, size_t> offsetsAfter(size_t begin, size_t end,
                                       llvm::ArrayRef<Replacement> replacements);

} // namespace indexlint::fix
