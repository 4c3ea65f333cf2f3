#pragma once

#include "checks/support/bytes/Digest.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace indexlint::support {

/// It stays valid whatever becomes of its file.
struct CacheEntry {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  /// Both within `storage`; the first is aligned.
  llvm::StringRef bulk;
  llvm::StringRef details;
  Digest digestOfBulk{};
};

/// A folder of entries that any number of runs may share. Whatever goes wrong with it only costs
/// time.
class CacheFolder {
public:
  /// Nothing if `cacheRoot` is empty or the folder cannot be made.
  static std::optional<CacheFolder> open(llvm::StringRef cacheRoot, llvm::StringRef name);

  /// Nothing if the entry is absent or damaged.
  std::optional<CacheEntry> load(const Digest &key) const;
  /// Whether the entry was written. It appears whole or not at all.
  bool store(const Digest &key, llvm::StringRef bulk, llvm::StringRef details = "") const;

  /// Calls `make` once no other process is making that entry; not at all if nothing can be written.
  void makeAlone(const Digest &key, llvm::function_ref<void()> make) const;

  /// Removes the entries that were used longest ago, and what killed runs left behind, unless
  /// that was done within `interval`.
  void prune(uint64_t mostBytes, std::chrono::seconds interval = {}) const;

private:
  explicit CacheFolder(std::string folder) : folder(std::move(folder)) {}
  std::string pathOf(const Digest &key) const;

  std::string folder;
};

} // namespace indexlint::support
