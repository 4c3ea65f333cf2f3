#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>

namespace indexlint::record {

/// The recording's folder, as one of the processes that add to it sees it.
class Journal {
public:
  Journal(std::string folder, uint64_t mostBytes);

  /// As one write, so that processes do not mix their lines and a kill tears at most the last.
  void append(llvm::json::Object event) const;
  void appendLine(llvm::StringRef line) const;
  /// The name under which the bytes lie, unless the budget or the disk is full.
  std::optional<std::string> store(llvm::ArrayRef<uint8_t> bytes);

private:
  std::string folder;
  std::string path;
  uint64_t bytesLeft;
};

} // namespace indexlint::record
