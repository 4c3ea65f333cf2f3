#pragma once

#include "checks/frontend/build/Repository.h"
#include "checks/frontend/text/Overlays.h"
#include "checks/support/bytes/Digest.h"

#include "llvm/ADT/StringMap.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::frontend {

/// Enough of a file's status to tell, without reading it, that it has not changed.
struct FileStamp {
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified = 0;
  int64_t changed = 0;

  /// Nothing for a file so new that another write could leave its times as they are.
  static std::optional<FileStamp> of(llvm::StringRef path);
  bool operator==(const FileStamp &) const = default;
};

struct FileVersion {
  std::string path;
  /// Taken before the file was read. Absent for an overlay.
  std::optional<FileStamp> stamp;
  /// Of its bytes; zero if they could not be read.
  support::Digest content{};

  auto fields() { return std::tie(path, stamp, content); }
};

/// What `Repository::findHeader` answered.
struct HeaderGuess {
  std::string root;
  std::string name;
  std::string includer;
  std::optional<std::string> header;

  auto fields() { return std::tie(root, name, includer, header); }
};

/// All that a parse learnt from the disk. Paths are absolute.
struct Dependencies {
  std::vector<FileVersion> filesRead;
  std::vector<std::string> pathsMissed;
  std::vector<HeaderGuess> guesses;

  void append(const Dependencies &more);
  auto fields() { return std::tie(filesRead, pathsMissed, guesses); }
};

/// Tells whether a parse would learn the same today. It looks at each file once.
class DependencyCheck {
public:
  explicit DependencyCheck(Overlays overlays) : overlays(std::move(overlays)) {}

  bool areCurrent(const Dependencies &dependencies);

private:
  struct FileState {
    std::optional<FileStamp> stamp;
    std::optional<support::Digest> content;
  };

  bool isCurrent(const FileVersion &version);
  bool isCurrent(const HeaderGuess &guess);
  bool isMissing(llvm::StringRef path);
  std::optional<support::Digest> contentOf(llvm::StringRef path) const;

  Overlays overlays;
  llvm::StringMap<FileState> files;
  llvm::StringMap<bool> missing;
  std::map<std::string, Repository> repositories;
};

} // namespace indexlint::frontend
