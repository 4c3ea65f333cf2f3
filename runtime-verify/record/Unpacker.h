#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

namespace indexlint::record {

/// Reads files of contents, their frames on all cores. It leaves threads behind, so a process that
/// will fork must not use it.
class Unpacker {
public:
  /// Fails if the file is damaged. The bytes last until the next call.
  llvm::Expected<llvm::ArrayRef<uint8_t>> read(llvm::StringRef file, uint64_t bytes);

private:
  /// Fresh pages cost more than decompressing into them.
  llvm::sys::OwningMemoryBlock memory;
};

} // namespace indexlint::record
