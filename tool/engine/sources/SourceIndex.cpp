#include "tool/engine/sources/SourceIndex.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "tool/engine/cache/ProgramIdentity.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

namespace indexlint::engine {
namespace {

/// Larger files are generated tables or amalgamations.
constexpr uint64_t kLargestSourceBytes = 1 << 20;

void addOverlays(const frontend::Overlays &overlays, llvm::StringRef folder, Listing &listing) {
  for (const llvm::StringRef path : overlays.pathsUnder(folder)) {
    const auto [name, rest] = path.drop_front(folder.size()).ltrim('/').split('/');
    std::vector<std::string> &entries = rest.empty() ? listing.files : listing.folders;
    const std::string entry = support::joinPath(folder, name);
    const auto place = llvm::lower_bound(entries, entry);
    if (!llvm::sys::fs::exists(entry) && (place == entries.end() || *place != entry))
      entries.insert(place, entry);
  }
}

/// The scans of one folder's sources, with the stamps that the files had before.
struct StampedScans {
  std::vector<std::optional<frontend::FileStamp>> stamps;
  std::vector<ScannedSource> sources;

  auto fields() { return std::tie(stamps, sources); }
};

} // namespace

const SourceIndex::Folder &SourceIndex::folderAt(llvm::StringRef path) {
  const auto [entry, isNew] = folders.try_emplace(path);
  if (isNew) {
    llvm::ErrorOr<Listing> found = listSources(path);
    Listing listing = found ? std::move(*found) : Listing();
    addOverlays(overlays, path, listing);
    llvm::erase_if(listing.files, [&](const std::string &file) {
      return !support::languageOfSource(file) || overlays.hides(file);
    });
    entry->second = {scanAll(listing.files), std::move(listing.folders)};
  }
  return entry->second;
}

FunctionScan SourceIndex::scanFile(llvm::StringRef path) const {
  if (uint64_t size = 0; !llvm::sys::fs::file_size(path, size) && size > kLargestSourceBytes)
    return {};
  return scanFunctions(overlays.readOrNothing(path));
}

std::vector<ScannedSource> SourceIndex::scanAll(const std::vector<std::string> &paths) {
  if (paths.empty())
    return {};
  const support::Digest key = support::digestOfAll(loweringIdentity(), paths);
  StampedScans scans = cache.find<StampedScans>(key).value_or(StampedScans());
  scans.stamps.resize(paths.size());
  scans.sources.resize(paths.size());
  bool isWorthKeeping = false;
  for (auto [path, known, source] : llvm::zip_equal(paths, scans.stamps, scans.sources)) {
    const std::optional<frontend::FileStamp> stamp =
        overlays.textOf(path) == nullptr ? frontend::FileStamp::of(path) : std::nullopt;
    if (!stamp || stamp != known) {
      known = stamp;
      source = {path, scanFile(path)};
      isWorthKeeping = isWorthKeeping || stamp;
    }
  }
  if (isWorthKeeping)
    cache.keep(key, support::serialize(scans));
  return std::move(scans.sources);
}

} // namespace indexlint::engine
