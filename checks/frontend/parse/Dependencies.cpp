#include "checks/frontend/parse/Dependencies.h"

#include "checks/support/files/SourceText.h"

#include "llvm/ADT/STLExtras.h"

#include <chrono>

#include <sys/stat.h>

namespace indexlint::frontend {
namespace {

/// The coarsest file systems count time in steps of two seconds.
constexpr std::chrono::seconds kClockStep{2};

std::chrono::nanoseconds sinceEpoch(const timespec &time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

} // namespace

std::optional<FileStamp> FileStamp::of(llvm::StringRef path) {
  struct stat status{};
  if (::stat(path.str().c_str(), &status) != 0)
    return std::nullopt;
  // Unlike the time of modification, the time of change cannot be set back.
  const std::chrono::nanoseconds changed = sinceEpoch(status.st_ctim);
  if (changed + kClockStep > std::chrono::system_clock::now().time_since_epoch())
    return std::nullopt;
  return FileStamp{static_cast<uint64_t>(status.st_size), status.st_ino,
                   sinceEpoch(status.st_mtim).count(), changed.count()};
}

void Dependencies::append(const Dependencies &more) {
  llvm::append_range(filesRead, more.filesRead);
  llvm::append_range(pathsMissed, more.pathsMissed);
  llvm::append_range(guesses, more.guesses);
}

bool DependencyCheck::areCurrent(const Dependencies &dependencies) {
  const auto isSame = [this](const auto &dependency) { return isCurrent(dependency); };
  return llvm::all_of(dependencies.filesRead, isSame) &&
         llvm::all_of(dependencies.pathsMissed,
                      [this](const std::string &path) { return isMissing(path); }) &&
         llvm::all_of(dependencies.guesses, isSame);
}

bool DependencyCheck::isCurrent(const FileVersion &version) {
  if (overlays.hides(version.path))
    return false;
  const auto [entry, isNew] = files.try_emplace(version.path);
  FileState &state = entry->second;
  if (isNew && overlays.textOf(version.path) == nullptr)
    state.stamp = FileStamp::of(version.path);
  if (version.stamp && version.stamp == state.stamp)
    return true;
  if (!state.content)
    state.content = contentOf(version.path);
  return state.content == version.content;
}

bool DependencyCheck::isCurrent(const HeaderGuess &guess) {
  Repository &repository = repositories.try_emplace(guess.root, guess.root, overlays).first->second;
  return repository.findHeader(guess.name, guess.includer) == guess.header;
}

bool DependencyCheck::isMissing(llvm::StringRef path) {
  const auto [entry, isNew] = missing.try_emplace(path);
  if (isNew)
    entry->second = !overlays.exists(path);
  return entry->second;
}

std::optional<support::Digest> DependencyCheck::contentOf(llvm::StringRef path) const {
  if (const std::string *text = overlays.textOf(path))
    return support::digestOf(*text);
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status))
    return std::nullopt;
  const auto bytes =
      llvm::expectedToOptional(support::readSourceBytes(path, status.type(), status.getSize()));
  return bytes ? support::digestOf((*bytes)->getBuffer()) : support::Digest{};
}

} // namespace indexlint::frontend
