#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace indexlint {

enum class RuleGroup : uint8_t {
  Default,
  Hardening, ///< Off unless asked for.
  Speed,     ///< Notes on access patterns, off unless asked for.
};

struct RuleInfo {
  llvm::StringRef name;
  RuleGroup group = RuleGroup::Default;
  /// One line.
  llvm::StringRef summary;
  /// Markdown: what it finds, why that matters, an example and the fix. It is docs/rules/NAME.md.
  llvm::StringRef page;
};

} // namespace indexlint
