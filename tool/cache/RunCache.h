#pragma once

#include "checks/frontend/CacheFolder.h"
#include "checks/frontend/Dependencies.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace indexlint {

/// One run's view of the results that runs leave for each other. Workers may keep entries too.
class RunCache {
public:
  /// With an empty `cacheRoot` it keeps and finds nothing.
  RunCache(llvm::StringRef cacheRoot, const Overlays &overlays);

  /// The value, unless the files that it was made from have changed.
  template <typename T> std::optional<T> find(const Digest &key) {
    const std::optional<CacheEntry> entry = findCurrent(key);
    return entry ? deserialize<T>(entry->bulk) : std::nullopt;
  }

  /// `key` must stand for all that the value was made from, other than `dependencies`.
  void keep(const Digest &key, llvm::StringRef value, const Dependencies &dependencies = {}) const;

  /// Brings the cache back within its size, if this run may have added to it.
  void prune() const;

private:
  std::optional<CacheEntry> findCurrent(const Digest &key);
  /// Where values that were made from overlays go, so as not to displace those of the real files.
  Digest overlaid(const Digest &key) const { return digestOfAll(key, digestOfOverlays); }

  std::optional<CacheFolder> folder;
  Overlays overlays;
  Digest digestOfOverlays{};
  DependencyCheck check;
  bool hasMissed = false;
};

} // namespace indexlint
