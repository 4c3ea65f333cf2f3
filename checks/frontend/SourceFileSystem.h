#pragma once

#include "checks/frontend/Compilation.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// Enough of a file's status to tell that it has changed.
struct FileStamp {
  std::string path;
  uint64_t size = 0;
  int64_t modified = 0;
  uint64_t inode = 0;

  static FileStamp of(llvm::StringRef path, const llvm::vfs::Status &status);
  bool isCurrent() const;
  bool operator==(const FileStamp &) const = default;
  auto fields() { return std::tie(path, size, modified, inode); }
};

/// The files as Clang sees them: the built-in headers, and those on disk, decoded and with nvcc's
/// spellings put right. Headers get tidy names, relative if the main file's is.
class SourceFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit SourceFileSystem(const Compilation &compilation);

  /// Makes bytes appear as a file. The caller keeps them alive.
  void addFile(llvm::StringRef path, llvm::StringRef bytes);
  void addCopy(llvm::StringRef path, llvm::StringRef text);

  /// A file's text, or why it is refused.
  llvm::Expected<llvm::StringRef> textOf(llvm::StringRef path);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  /// The files read from disk, in order.
  const std::vector<FileStamp> &filesRead() const { return stamps; }
  /// The paths that were looked for on disk in vain.
  const std::vector<std::string> &pathsMissed() const { return missed; }
  /// Why the last file that exists but cannot be parsed was refused; empty if there was none.
  const std::string &lastRefusal() const { return refusal; }

private:
  struct Entry {
    llvm::vfs::Status status;
    llvm::StringRef text;
    /// Why the file cannot be parsed.
    std::optional<std::string> fault;
  };

  llvm::ErrorOr<Entry> lookUp(const std::string &path);
  llvm::ErrorOr<Entry> lookUpBuiltIn(llvm::StringRef path) const;
  llvm::Expected<llvm::StringRef> load(llvm::StringRef path, const llvm::vfs::Status &status);
  bool belongsToOtherToolkit(llvm::StringRef path) const;
  std::string tidyName(llvm::StringRef path) const;

  Compilation compilation;
  std::string workingFolder;
  std::vector<std::string> otherToolkits;
  llvm::StringMap<Entry> entries;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<FileStamp> stamps;
  std::vector<std::string> missed;
  std::string refusal;
};

} // namespace indexlint
