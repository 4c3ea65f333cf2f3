#include "tool/cache/RunCache.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

constexpr uint64_t kMostCacheBytes = uint64_t{512} << 20;
/// Pruning looks at every entry, which would take longer than checking an edited file.
constexpr std::chrono::minutes kPruningInterval{1};

} // namespace

RunCache::RunCache(llvm::StringRef cacheRoot, const Overlays &overlays)
    : folder(CacheFolder::open(cacheRoot, "results")), overlays(overlays), check(overlays) {
  for (const auto &[path, text] : overlays.all())
    digestOfOverlays = digestOfAll(digestOfOverlays, path, text);
}

std::optional<CacheEntry> RunCache::findCurrent(const Digest &key) {
  const auto findAt = [&](const Digest &slot) {
    std::optional<CacheEntry> entry = folder ? folder->load(slot) : std::nullopt;
    const std::optional<Dependencies> dependencies =
        entry ? deserialize<Dependencies>(entry->details) : std::nullopt;
    return dependencies && check.areCurrent(*dependencies) ? std::move(entry) : std::nullopt;
  };
  std::optional<CacheEntry> entry = findAt(key);
  if (!entry && !overlays.empty())
    entry = findAt(overlaid(key));
  hasMissed = hasMissed || !entry;
  return entry;
}

void RunCache::keep(const Digest &key, llvm::StringRef value,
                    const Dependencies &dependencies) const {
  const bool isOverlaid = llvm::any_of(dependencies.filesRead, [&](const FileVersion &file) {
    return overlays.textOf(file.path) != nullptr;
  });
  if (folder)
    folder->store(isOverlaid ? overlaid(key) : key, value, serialize(dependencies));
}

void RunCache::prune() const {
  if (folder && hasMissed)
    folder->prune(kMostCacheBytes, kPruningInterval);
}

} // namespace indexlint
