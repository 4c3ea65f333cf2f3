#include "checks/frontend/PrecompiledCache.h"

#include "checks/frontend/Paths.h"
#include "checks/model/Serialize.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

namespace indexlint {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t kMaxCacheBytes = uint64_t{512} << 20;
constexpr uint64_t kMaxCacheFiles = 4096;

/// An entry is the precompiled header, then its dependencies, then this.
struct Trailer {
  uint64_t headerBytes = 0;
  uint64_t headerChecksum = 0;
  uint64_t dependenciesChecksum = 0;
};

/// Whether all of it was written.
bool writeAndClose(llvm::raw_fd_ostream &stream, llvm::ArrayRef<llvm::StringRef> parts) {
  for (const llvm::StringRef part : parts)
    stream << part;
  stream.close();
  const bool hasFailed = stream.has_error();
  stream.clear_error();
  return !hasFailed;
}

} // namespace

bool Dependencies::areCurrent() const {
  return llvm::all_of(filesRead, [](const FileStamp &file) { return file.isCurrent(); }) &&
         llvm::none_of(pathsMissed, [](const std::string &path) { return fs::exists(path); });
}

bool Dependencies::areShadowedBy(llvm::StringRef folder) const {
  llvm::StringSet<> entries = {".", ".."};
  for (const std::string &path : listFolder(folder))
    entries.insert(llvm::sys::path::filename(path).lower());
  return llvm::any_of(namesSearchedFor, [&](llvm::StringRef name) {
    return entries.contains(name.split('/').first.lower()) &&
           fs::is_regular_file(joinPath(folder, name));
  });
}

bool Dependencies::mention(llvm::StringRef macro) const {
  return llvm::StringRef(identifiers).contains((" " + macro + " ").str());
}

std::optional<PrecompiledCache> PrecompiledCache::open(llvm::StringRef cacheFolder) {
  const std::string folder = joinPath(cacheFolder, "precompiled");
  if (cacheFolder.empty() || fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all))
    return std::nullopt;
  return PrecompiledCache(folder);
}

std::string PrecompiledCache::keyOf(llvm::ArrayRef<std::string> words) {
  llvm::BLAKE3 hash;
  // The program holds Clang and the built-in headers, and decides which bodies are skipped.
  if (const auto program = llvm::vfs::getRealFileSystem()->status("/proc/self/exe"))
    hash.update(serialize(FileStamp::of("", *program)));
  for (const std::string &word : words)
    hash.update(serialize(word));
  return llvm::toHex(hash.final<16>(), /*LowerCase=*/true);
}

// LLVM prunes only the files whose names begin so.
std::string PrecompiledCache::pathOf(llvm::StringRef key) const {
  return joinPath(folder, ("llvmcache-" + key).str());
}

std::optional<PrecompiledHeader> PrecompiledCache::load(llvm::StringRef key) const {
  auto storage =
      llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!storage)
    return std::nullopt;
  const llvm::StringRef entry = (*storage)->getBuffer();
  const std::optional<Trailer> trailer = deserialize<Trailer>(entry.take_back(sizeof(Trailer)));
  if (!trailer)
    return std::nullopt;
  const llvm::StringRef bytes = entry.take_front(trailer->headerBytes);
  const llvm::StringRef rest = entry.drop_back(sizeof(Trailer)).substr(bytes.size());
  if (llvm::xxh3_64bits(bytes) != trailer->headerChecksum ||
      llvm::xxh3_64bits(rest) != trailer->dependenciesChecksum)
    return std::nullopt;
  std::optional<Dependencies> dependencies = deserialize<Dependencies>(rest);
  if (!dependencies || !dependencies->areCurrent())
    return std::nullopt;
  return PrecompiledHeader{std::move(*storage), bytes, std::move(*dependencies),
                           trailer->headerChecksum};
}

bool PrecompiledCache::store(llvm::StringRef key, llvm::StringRef bytes,
                             const Dependencies &dependencies) const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.MaxSizeBytes = kMaxCacheBytes;
  policy.MaxSizeFiles = kMaxCacheFiles;
  llvm::pruneCache(folder, policy);

  // Renaming makes the entry appear whole or not at all; what a kill leaves behind is pruned.
  int descriptor = -1;
  llvm::SmallString<256> draft;
  if (fs::createUniqueFile(pathOf(key) + "-%%%%%%%%", descriptor, draft))
    return false;
  const std::string rest = serialize(dependencies);
  const Trailer trailer{bytes.size(), llvm::xxh3_64bits(bytes), llvm::xxh3_64bits(rest)};
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  if (writeAndClose(stream, {bytes, rest, serialize(trailer)}) && !fs::rename(draft, pathOf(key)))
    return true;
  std::ignore = fs::remove(draft);
  return false;
}

uint64_t PrecompiledCache::countRequest(llvm::StringRef key) const {
  std::error_code error;
  const std::string path = pathOf(key) + "-requests";
  llvm::raw_fd_ostream tally(path, error, fs::OF_Append);
  uint64_t count = 0;
  return !error && writeAndClose(tally, {"|"}) && !fs::file_size(path, count) ? count : 0;
}

} // namespace indexlint
