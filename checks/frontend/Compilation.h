#pragma once

#include "llvm/ADT/StringRef.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

enum class Language : uint8_t { Cuda, Cxx, C };

/// An installed CUDA toolkit.
struct Toolkit {
  std::string includeFolder;
  /// The path of libdevice's bitcode, or empty if only the headers are installed.
  std::string libdevice;
  /// As in CUDA_VERSION: 12090 is CUDA 12.9.
  uint32_t version = 0;

  auto fields() { return std::tie(includeFolder, libdevice, version); }
};

/// A compute capability: sm_90a is {90, 'a'}.
struct Architecture {
  uint32_t number = 90;
  char suffix = '\0';

  /// Reads "sm_80", "compute_90a", "80" or "8.0". One that Clang does not know becomes the nearest
  /// below it that it does.
  static std::optional<Architecture> fromName(llvm::StringRef name);

  std::string name() const;
  auto operator<=>(const Architecture &) const = default;
  auto fields() { return std::tie(number, suffix); }
};

/// Text that is read in place of a file's own.
struct Overlay {
  /// Canonical.
  std::string path;
  std::string text;

  auto fields() { return std::tie(path, text); }
};

/// All that is needed to parse one file, in this process or another with the same working folder.
struct Compilation {
  /// As the user gave it.
  std::string file;
  Language language = Language::Cuda;
  /// In Clang's spelling, one argument each.
  std::vector<std::string> flags;
  /// Absent when the built-in headers stand in for it.
  std::optional<Toolkit> toolkit;
  Architecture architecture;
  /// The folder to search for headers that `flags` do not lead to, or empty not to search.
  std::string repository;
  /// Where precompiled headers are kept, or empty to keep none.
  std::string cacheFolder;
  std::vector<Overlay> overlays;

  /// Null if the file is read from disk.
  const Overlay *overlayOf(llvm::StringRef path) const;

  auto fields() {
    return std::tie(file, language, flags, toolkit, architecture, repository, cacheFolder,
                    overlays);
  }
};

/// The language of a source file by its extension. Nothing for a header or any other file.
std::optional<Language> languageOfSource(llvm::StringRef path);

bool isHeader(llvm::StringRef path);

} // namespace indexlint
