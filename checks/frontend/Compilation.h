#pragma once

#include "llvm/ADT/StringRef.h"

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

  std::string name() const;
  bool operator==(const Architecture &) const = default;
  auto fields() { return std::tie(number, suffix); }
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

  auto fields() { return std::tie(file, language, flags, toolkit, architecture, repository); }
};

/// The language of a source file by its extension. Nothing for a header or any other file.
std::optional<Language> languageOfSource(llvm::StringRef path);

bool isHeader(llvm::StringRef path);

} // namespace indexlint
