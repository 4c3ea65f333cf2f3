#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>

namespace indexlint {

/// Text as valid UTF-8 with "\n" ending each line and no byte order mark, from UTF-8, UTF-16,
/// UTF-32, GBK or Latin-1. Every line keeps its number. Fails if the bytes are not text.
llvm::Expected<std::string> decodeSource(llvm::StringRef bytes);

/// Whether `decodeSource` would return the bytes as they are.
bool isPlainText(llvm::StringRef bytes);

/// The bytes of a file whose type and size are known, unless those rule it out as source code.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSourceBytes(llvm::StringRef path, llvm::sys::fs::file_type type, uint64_t size);

/// A file's decoded text, in which the lines and byte columns of places count.
llvm::Expected<std::string> readSource(llvm::StringRef path);

} // namespace indexlint
