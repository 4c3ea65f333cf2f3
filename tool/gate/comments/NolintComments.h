#pragma once

#include "checks/model/result/Finding.h"
#include "tool/gate/spots/CodeIndex.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace indexlint::gate {

/// One name in a suppression comment, which stands for at least one of this program's rules.
struct Nolint {
  /// Of the name, or of the keyword if there is no list.
  Place place;
  /// Empty if there is no list.
  llvm::StringRef name;
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
  bool isUsed = false;

  /// Such a comment may well be meant for another tool.
  bool isBare() const { return name.empty() || name == "*"; }
  bool names(llvm::StringRef rule) const;
};

struct NolintComments {
  std::vector<Nolint> entries;
  /// Misspelt rules and unpaired blocks, where they are plainly meant for this program.
  std::vector<Remark> mistakes;
};

/// Reads clang-tidy's four kinds of comment, and skips the names of its checks.
NolintComments readNolintComments(CodeIndexes &tokens, llvm::StringRef file);

} // namespace indexlint::gate
