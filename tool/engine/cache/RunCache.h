#pragma once

#include "checks/frontend/parse/Dependencies.h"
#include "checks/support/files/CacheFolder.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace indexlint::engine {

/// One run's view of the results that runs leave for each other. Workers may keep entries too.
class RunCache {
public:
  /// With an empty `cacheRoot` it keeps and finds nothing.
  RunCache(llvm::StringRef cacheRoot, const frontend::Overlays &overlays);

  /// The value, unless the files that it was made from have changed.
  template <typename T> std::optional<T> find(const support::Digest &key) {
    const std::optional<support::CacheEntry> entry = findCurrent(key);
    return entry ? support::deserialize<T>(entry->bulk) : std::nullopt;
  }

  /// `key` must stand for all that the value was made from, other than `dependencies`.
  void keep(const support::Digest &key, llvm::StringRef value,
            const frontend::Dependencies &dependencies = {}) const;

  /// Brings the cache back within its size, if this run may have added to it.
  void prune() const;

private:
  std::optional<support::CacheEntry> findCurrent(const support::Digest &key);
  /// Where values that were made from overlays go, so as not to displace those of the real files.
  static support::Digest overlaid(const support::Digest &key) { return support::digestOfAll(key); }

  std::optional<support::CacheFolder> folder;
  frontend::Overlays overlays;
  frontend::DependencyCheck check;
  bool hasMissed = false;
};

} // namespace indexlint::engine
