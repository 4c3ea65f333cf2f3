#pragma once

#include "checks/frontend/SourceFileSystem.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// Everything outside its flags that a precompiled header depends on.
struct Dependencies {
  std::vector<FileStamp> filesRead;
  std::vector<std::string> pathsMissed;
  /// The names that it looked for along the include path.
  std::vector<std::string> namesSearchedFor;
  /// Every identifier that it mentions, each with a space on both sides.
  std::string identifiers;

  /// Whether parsing the headers again would read the same files.
  bool areCurrent() const;
  /// Whether adding a folder to the include path could change what it includes.
  bool areShadowedBy(llvm::StringRef folder) const;
  /// Whether defining a macro could change what it means.
  bool mention(llvm::StringRef macro) const;

  auto fields() { return std::tie(filesRead, pathsMissed, namesSearchedFor, identifiers); }
};

struct PrecompiledHeader {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  /// Within `storage`. Empty if the headers have errors, which only a plain parse can report.
  llvm::StringRef bytes;
  Dependencies dependencies;
  uint64_t checksum = 0;
};

/// A folder of precompiled headers that any number of runs may share. It is bounded in size, and
/// whatever goes wrong with it only costs time.
class PrecompiledCache {
public:
  /// Nothing if the folder cannot be made.
  static std::optional<PrecompiledCache> open(llvm::StringRef cacheFolder);

  /// The name of the entry that these words, and this build of the program, determine.
  static std::string keyOf(llvm::ArrayRef<std::string> words);

  /// Nothing if the entry is absent, damaged or out of date.
  std::optional<PrecompiledHeader> load(llvm::StringRef key) const;
  /// Whether the entry was written.
  bool store(llvm::StringRef key, llvm::StringRef bytes, const Dependencies &dependencies) const;

  /// Notes that an entry is wanted, and returns how often it has been, this time included; 0 if
  /// the folder cannot be written.
  uint64_t countRequest(llvm::StringRef key) const;

private:
  explicit PrecompiledCache(std::string folder) : folder(std::move(folder)) {}
  std::string pathOf(llvm::StringRef key) const;

  std::string folder;
};

} // namespace indexlint
