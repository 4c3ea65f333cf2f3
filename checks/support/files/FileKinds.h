#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace indexlint::support {

enum class Language : uint8_t { Cuda, Cxx, C };

/// The language of a source file by its extension. Nothing for a header or any other file.
std::optional<Language> languageOfSource(llvm::StringRef path);

bool isHeader(llvm::StringRef path);

bool isNotebook(llvm::StringRef path);
/// Whether it is a Python file or a notebook, which may have CUDA embedded in it.
bool isHost(llvm::StringRef path);
/// That CUDA has paths that begin with `HOST#`. For any other path this is the path itself.
llvm::StringRef hostOf(llvm::StringRef path);
inline bool isEmbedded(llvm::StringRef path) { return hostOf(path).size() < path.size(); }

} // namespace indexlint::support
