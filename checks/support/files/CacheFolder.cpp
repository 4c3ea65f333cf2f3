#include "checks/support/files/CacheFolder.h"

#include "checks/support/files/DraftFile.h"
#include "checks/support/files/Paths.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

namespace indexlint::support {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t kMostEntries = 50'000;
constexpr std::chrono::days kLongestUnused{30};
/// A process that holds a lock for longer has probably been suspended.
constexpr std::chrono::seconds kLongestWait{30};

/// An entry's file is its bulk, then its details, then this.
struct Trailer {
  Digest key{};
  uint64_t bulkBytes = 0;
  Digest bulk{};
  Digest details{};
};

} // namespace

std::optional<CacheFolder> CacheFolder::open(llvm::StringRef cacheRoot, llvm::StringRef name) {
  const std::string folder = joinPath(cacheRoot, name);
  if (cacheRoot.empty() || fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all))
    return std::nullopt;
  return CacheFolder(folder);
}

// LLVM prunes only the files whose names begin so.
std::string CacheFolder::pathOf(const Digest &key) const {
  return joinPath(folder, "llvmcache-" + toHex(key));
}

std::optional<CacheEntry> CacheFolder::load(const Digest &key) const {
  auto storage =
      llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!storage)
    return std::nullopt;
  const llvm::StringRef bytes = (*storage)->getBuffer();
  const std::optional<Trailer> trailer = deserialize<Trailer>(bytes.take_back(sizeof(Trailer)));
  if (!trailer || trailer->key != key)
    return std::nullopt;
  const llvm::StringRef bulk = bytes.take_front(trailer->bulkBytes);
  const llvm::StringRef details = bytes.drop_back(sizeof(Trailer)).substr(bulk.size());
  if (digestOf(bulk) != trailer->bulk || digestOf(details) != trailer->details)
    return std::nullopt;
  return CacheEntry{std::move(*storage), bulk, details, trailer->bulk};
}

bool CacheFolder::store(const Digest &key, llvm::StringRef bulk, llvm::StringRef details) const {
  const Trailer trailer{key, bulk.size(), digestOf(bulk), digestOf(details)};
  const DraftFile draft(pathOf(key) + "-");
  return !draft.write([&](llvm::raw_ostream &out) {
    out << bulk << details << serialize(trailer);
  }) && !draft.keepAs(pathOf(key));
}

void CacheFolder::makeAlone(const Digest &key, llvm::function_ref<void()> make) const {
  const std::string path = pathOf(key) + "-lock";
  int descriptor = -1;
  if (fs::openFileForWrite(path, descriptor, fs::CD_OpenAlways))
    return;
  // A full disk may still take an empty file.
  if (::write(descriptor, "-", 1) == 1) {
    // The lock dies with its process. Without it, work is only done twice.
    std::ignore = fs::tryLockFile(descriptor, kLongestWait);
    make();
  }
  std::ignore = fs::remove(path);
  std::ignore = fs::closeFile(descriptor);
}

void CacheFolder::prune(uint64_t mostBytes, std::chrono::seconds interval) const {
  llvm::CachePruningPolicy policy;
  policy.Interval = interval;
  policy.Expiration = kLongestUnused;
  policy.MaxSizeBytes = mostBytes;
  policy.MaxSizeFiles = kMostEntries;
  llvm::pruneCache(folder, policy);
}

} // namespace indexlint::support
