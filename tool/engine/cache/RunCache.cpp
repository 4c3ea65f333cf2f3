#include "tool/engine/cache/RunCache.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::engine {
namespace {

constexpr uint64_t kMostCacheBytes = uint64_t{512} << 20;
/// Pruning looks at every entry, which would take longer than checking an edited file.
constexpr std::chrono::minutes kPruningInterval{1};

} // namespace

RunCache::RunCache(llvm::StringRef cacheRoot, const frontend::Overlays &overlays)
    : folder(support::CacheFolder::open(cacheRoot, "results")), overlays(overlays),
      check(overlays) {}

std::optional<support::CacheEntry> RunCache::findCurrent(const support::Digest &key) {
  const auto findAt = [&](const support::Digest &slot) {
    std::optional<support::CacheEntry> entry = folder ? folder->load(slot) : std::nullopt;
    const std::optional<frontend::Dependencies> dependencies =
        entry ? support::deserialize<frontend::Dependencies>(entry->details) : std::nullopt;
    return dependencies && check.areCurrent(*dependencies) ? std::move(entry) : std::nullopt;
  };
  std::optional<support::CacheEntry> entry = findAt(key);
  if (!entry && !overlays.empty())
    entry = findAt(overlaid(key));
  hasMissed = hasMissed || !entry;
  return entry;
}

void RunCache::keep(const support::Digest &key, llvm::StringRef value,
                    const frontend::Dependencies &dependencies) const {
  const bool isOverlaid = llvm::any_of(dependencies.filesRead,
                                       [&](const frontend::FileVersion &file) {
                                         return overlays.textOf(file.path) != nullptr;
                                       }) ||
                          llvm::any_of(dependencies.pathsMissed, [&](const std::string &path) {
                            return overlays.hides(path);
                          });
  if (folder)
    folder->store(isOverlaid ? overlaid(key) : key, value, support::serialize(dependencies));
}

void RunCache::prune() const {
  if (folder && hasMissed)
    folder->prune(kMostCacheBytes, kPruningInterval);
}

} // namespace indexlint::engine
