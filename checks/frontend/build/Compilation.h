#pragma once

#include "checks/frontend/build/LibraryRow.h"
#include "checks/frontend/text/Overlays.h"
#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::frontend {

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

  /// Reads names with commas between them. The newest comes first. Fails with a line for the user.
  static llvm::Expected<std::vector<Architecture>> fromList(llvm::StringRef names);

  std::string name() const;
  std::string nameForClang() const;
  auto operator<=>(const Architecture &) const = default;
  auto fields() { return std::tie(number, suffix); }
};

/// Where Clang looks for headers, in order. The paths are absolute.
struct HeaderFolders {
  /// The project's: only for names in quotes, and for all.
  std::vector<std::string> quoted;
  std::vector<std::string> angled;
  std::vector<std::string> system;

  auto fields() { return std::tie(quoted, angled, system); }
};

/// All that is needed to parse one file, in this process or another with the same working folder.
struct Compilation {
  /// As the user gave it.
  std::string file;
  support::Language language = support::Language::Cuda;
  /// In Clang's spelling, one argument each.
  std::vector<std::string> flags;
  /// Absent when the built-in headers stand in for it.
  std::optional<Toolkit> toolkit;
  Architecture architecture;
  /// The numbers of those that the build also has code for.
  std::vector<uint32_t> otherArchitectures;
  /// Those that the user has named besides, for each of which the file is to be read again.
  std::vector<Architecture> furtherReadings;
  /// Whether a build or the user has chosen these, so that no other `Reading` may be tried.
  bool isArchitectureGiven = false;
  bool hasFlagsOfBuild = false;
  /// The folder to search for headers that `flags` do not lead to, or empty not to search.
  std::string repository;
  /// Where precompiled headers are kept, or empty to keep none.
  std::string cacheFolder;
  Overlays overlays;
  std::vector<LibraryRow> library;
  /// How many includes of its opening other files of the run begin with as well, for each set of
  /// such files. These are worth precompiling.
  std::vector<uint32_t> sharedIncludeCounts;
  /// Whether it is likely to be parsed again, so that the rest of its opening is worth it too.
  bool isBeingEdited = true;
};

} // namespace indexlint::frontend
