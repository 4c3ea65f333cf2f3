#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>

namespace indexlint::support {

constexpr uint64_t kMaxSourceMebibytes = 64;

/// The byte order mark that a file begins with, and what it says.
struct ByteOrderMark {
  llvm::StringRef bytes;
  size_t unitBytes = 1;
  bool isBigEndian = false;

  /// With no bytes for a file that has none.
  static ByteOrderMark of(llvm::StringRef file);
};

/// What follows the byte order mark: in UTF-8 if it says UTF-16 or UTF-32, and else as it is.
/// Fails if the bytes are not text.
llvm::Expected<std::string> narrowText(llvm::StringRef bytes);

/// The narrow text with "\n" ending each line. Like nvcc, this knows of no other encodings, so the
/// result need not be valid UTF-8.
llvm::Expected<std::string> decodeSource(llvm::StringRef bytes);

/// Whether `decodeSource` would return the bytes as they are.
bool isPlainText(llvm::StringRef bytes);

/// The bytes of a file, unless its type or size rules it out as source code.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSourceBytes(llvm::StringRef path, llvm::sys::fs::file_type type, uint64_t size);
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readSourceBytes(llvm::StringRef path);

/// A file's decoded text, in which the lines and byte columns of places count.
llvm::Expected<std::string> readSource(llvm::StringRef path);

} // namespace indexlint::support
