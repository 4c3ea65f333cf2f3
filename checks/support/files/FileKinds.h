#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace indexlint::support {

enum class Language : uint8_t { Cuda, Cxx, C };

/// The language of a source file by its extension. Nothing for a header or any other file.
std::optional<Language> languageOfSource(llvm::StringRef path);

bool isHeader(llvm::StringRef path);

} // namespace indexlint::support
