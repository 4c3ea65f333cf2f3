#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/build/Repository.h"
#include "checks/frontend/parse/Dependencies.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// The files as Clang sees them: the built-in headers, and those on disk, decoded and with nvcc's
/// spellings put right. Headers get tidy names, relative if the main file's is.
class SourceFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// Given the compilation's repository, it shares what has been learnt of it.
  explicit SourceFileSystem(const Compilation &compilation,
                            std::shared_ptr<Repository> shared = nullptr);

  /// Makes bytes appear as a file. The caller keeps them alive.
  void addFile(llvm::StringRef path, llvm::StringRef bytes);
  void addCopy(llvm::StringRef path, llvm::StringRef text);

  /// A file's text, or why it is refused.
  llvm::Expected<llvm::StringRef> textOf(llvm::StringRef path);

  /// Without reading it.
  bool holdsFile(llvm::StringRef folder, llvm::StringRef name);
  /// The header of the repository, if there is one, for a name that no include folder has.
  std::optional<std::string> guessHeader(llvm::StringRef name, llvm::StringRef includer);
  const std::shared_ptr<Repository> &repository() const { return searched; }
  std::string tidyName(llvm::StringRef path) const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  /// The names of the files that were read, other than the built-in ones, in order.
  const std::vector<std::string> &filesRead() const { return namesRead; }
  const Dependencies &dependencies() const { return learnt; }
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
  /// Of a file on disk or an overlay. It notes the paths that have none.
  llvm::ErrorOr<llvm::vfs::Status> outerStatus(const std::string &path);
  llvm::Expected<llvm::StringRef> load(llvm::StringRef path, const llvm::vfs::Status &status);
  bool belongsToOtherToolkit(llvm::StringRef path) const;

  Compilation compilation;
  std::shared_ptr<Repository> searched;
  std::string workingFolder;
  std::vector<std::string> otherToolkits;
  llvm::StringMap<Entry> entries;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<std::string> namesRead;
  llvm::StringSet<> missed;
  Dependencies learnt;
  std::string refusal;
};

} // namespace indexlint::frontend
