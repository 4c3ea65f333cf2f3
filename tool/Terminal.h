#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <cstddef>

namespace indexlint {

/// Whether the stream is a terminal that takes colours, and NO_COLOR does not forbid them.
bool wantsColour(const llvm::raw_ostream &out);

/// A line on standard error that counts a step's files and vanishes with this object. It shows only
/// on a terminal.
class ProgressLine {
public:
  ProgressLine(llvm::StringRef step, size_t total);
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine();

  void advance();

private:
  void draw() const;

  llvm::StringRef step;
  size_t total;
  size_t done = 0;
  bool isShown;
};

} // namespace indexlint
