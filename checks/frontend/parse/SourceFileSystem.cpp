#include "checks/frontend/parse/SourceFileSystem.h"

#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/build/ClangArguments.h"
#include "checks/frontend/build/ToolkitSearch.h"
#include "checks/frontend/text/HeaderTemplates.h"
#include "checks/frontend/text/NvccSpelling.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <limits>

namespace indexlint::frontend {
namespace {

namespace fs = llvm::sys::fs;
using llvm::vfs::Status;

class TextFile : public llvm::vfs::File {
public:
  TextFile(Status fileStatus, llvm::StringRef text)
      : fileStatus(std::move(fileStatus)), text(text) {}

  llvm::ErrorOr<Status> status() override { return fileStatus; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name,
                                                               int64_t /*size*/,
                                                               bool needsTerminator,
                                                               bool /*isVolatile*/) override {
    return llvm::MemoryBuffer::getMemBuffer(text, name.str(), needsTerminator);
  }
  std::error_code close() override { return {}; }

private:
  Status fileStatus;
  llvm::StringRef text;
};

Status statusInMemory(llvm::StringRef path, fs::file_type type, size_t size) {
  const fs::UniqueID identity(std::numeric_limits<uint64_t>::max(), llvm::xxh3_64bits(path));
  return Status(path, identity, {}, 0, 0, size, type, fs::all_read);
}

} // namespace

SourceFileSystem::SourceFileSystem(const Compilation &compilation,
                                   std::shared_ptr<Repository> shared)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), compilation(compilation),
      searched(shared ? std::move(shared)
                      : std::make_shared<Repository>(compilation.repository, compilation.overlays)),
      workingFolder(support::canonicalPath(".")),
      otherToolkits(systemFoldersOfOtherToolkits(compilation.toolkit)) {
  addCopy(macroShieldPath(), macroShieldOf(compilation.flags));
  if (compilation.toolkit)
    addFile(support::joinPath(compilation.toolkit->includeFolder, kToolkitWrapper),
            *builtInHeader("clang/include/__clang_cuda_runtime_wrapper.h"));
}

void SourceFileSystem::addFile(llvm::StringRef path, llvm::StringRef bytes) {
  entries[path] = {statusInMemory(path, fs::file_type::regular_file, bytes.size()), bytes, {}};
}

void SourceFileSystem::addCopy(llvm::StringRef path, llvm::StringRef text) {
  addFile(path, buffers.emplace_back(llvm::MemoryBuffer::getMemBufferCopy(text))->getBuffer());
}

llvm::Expected<llvm::StringRef> SourceFileSystem::textOf(llvm::StringRef path) {
  const llvm::ErrorOr<Entry> entry = lookUp(path.str());
  if (!entry)
    return llvm::createStringError(entry.getError().message());
  if (entry->fault)
    return llvm::createStringError(*entry->fault);
  return entry->text;
}

bool SourceFileSystem::holdsFile(llvm::StringRef folder, llvm::StringRef name) {
  const std::string path = support::joinPath(folder, name);
  if (support::isWithin(path, kBuiltInRoot)) {
    const llvm::ErrorOr<Entry> entry = lookUpBuiltIn(path);
    return entry && entry->status.isRegularFile();
  }
  // One missing folder then stands for all the names in it.
  if (name.contains('/') && !outerStatus(support::joinPath(folder, name.split('/').first)))
    return false;
  const llvm::ErrorOr<Status> found = outerStatus(path);
  return found && !found->isDirectory();
}

std::optional<std::string> SourceFileSystem::guessHeader(llvm::StringRef name,
                                                         llvm::StringRef includer) {
  if (compilation.repository.empty())
    return std::nullopt;
  HeaderGuess &guess = learnt.guesses.emplace_back(compilation.repository, name.str(),
                                                   support::canonicalPath(includer));
  return guess.header = searched->findHeader(name, guess.includer);
}

llvm::ErrorOr<Status> SourceFileSystem::status(const llvm::Twine &path) {
  const llvm::ErrorOr<Entry> entry = lookUp(path.str());
  if (!entry)
    return entry.getError();
  return entry->status;
}

bool SourceFileSystem::exists(const llvm::Twine &path) { return static_cast<bool>(status(path)); }

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
SourceFileSystem::openFileForRead(const llvm::Twine &path) {
  const llvm::ErrorOr<Entry> entry = lookUp(path.str());
  if (!entry)
    return entry.getError();
  if (entry->status.isDirectory())
    return std::make_error_code(std::errc::is_a_directory);
  if (entry->fault) {
    refusal = ("cannot include '" + entry->status.getName() + "': " + *entry->fault).str();
    return std::make_error_code(std::errc::io_error);
  }
  return std::make_unique<TextFile>(entry->status, entry->text);
}

llvm::ErrorOr<SourceFileSystem::Entry> SourceFileSystem::lookUp(const std::string &path) {
  if (const auto known = entries.find(path); known != entries.end())
    return known->second;
  if (support::isWithin(path, kBuiltInRoot))
    return lookUpBuiltIn(path);
  const llvm::ErrorOr<Status> onDisk = outerStatus(path);
  if (!onDisk)
    return onDisk.getError();
  if (onDisk->isDirectory())
    return entries[path] = {*onDisk, "", "it is a folder"};

  const std::string name = tidyName(path);
  if (!entries.contains(name)) {
    // Clang checks a file's size against its text, so even a status needs the decoded text.
    Entry entry;
    if (llvm::Error error = load(name, *onDisk).moveInto(entry.text))
      entry.fault = toString(std::move(error));
    // With no time, since Clang would forget the guard of a precompiled header that was touched.
    entry.status = Status(name, onDisk->getUniqueID(), {}, 0, 0, entry.text.size(),
                          onDisk->getType(), fs::all_read);
    entry.status.ExposesExternalVFSPath = true;
    entries[name] = std::move(entry);
    namesRead.push_back(name);
  }
  return entries[name];
}

llvm::ErrorOr<Status> SourceFileSystem::outerStatus(const std::string &path) {
  // Its headers would not mix with those of the chosen toolkit, or with the built-in ones.
  if (missed.contains(path) || belongsToOtherToolkit(path))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  llvm::ErrorOr<Status> onDisk = ProxyFileSystem::status(path);
  if (onDisk && compilation.overlays.hides(path))
    onDisk = std::make_error_code(std::errc::no_such_file_or_directory);
  // A link with a text of its own is no longer the file that it leads to.
  if (const std::string *text = onDisk ? compilation.overlays.textOf(path) : nullptr;
      text != nullptr && text != compilation.overlays.textOf(support::canonicalPath(path)))
    return statusInMemory(support::locatedPath(path), fs::file_type::regular_file, 0);
  if (onDisk)
    return onDisk;
  if (compilation.overlays.textOf(path) != nullptr)
    return statusInMemory(support::canonicalPath(path), fs::file_type::regular_file, 0);
  if (!compilation.overlays.pathsUnder(path).empty())
    return statusInMemory(path, fs::file_type::directory_file, 0);
  if (onDisk.getError() == std::errc::no_such_file_or_directory)
    missed.insert(path);
  learnt.pathsMissed.push_back(support::joinPath(workingFolder, path));
  return onDisk;
}

llvm::ErrorOr<SourceFileSystem::Entry> SourceFileSystem::lookUpBuiltIn(llvm::StringRef path) const {
  const llvm::StringRef inner = path.drop_front(kBuiltInRoot.size()).trim('/');
  if (const std::optional<llvm::StringRef> text = builtInHeader(inner))
    return Entry{statusInMemory(path, fs::file_type::regular_file, text->size()), *text, {}};
  if (isBuiltInFolder(inner))
    return Entry{statusInMemory(path, fs::file_type::directory_file, 0), "", "it is a folder"};
  return std::make_error_code(std::errc::no_such_file_or_directory);
}

llvm::Expected<llvm::StringRef> SourceFileSystem::load(llvm::StringRef path, const Status &status) {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  FileVersion &version = learnt.filesRead.emplace_back();
  version.path = support::joinPath(workingFolder, path);
  if (const std::string *text = compilation.overlays.textOf(path)) {
    buffer = llvm::MemoryBuffer::getMemBufferCopy(*text);
  } else {
    version.stamp = FileStamp::of(path);
    if (llvm::Error error =
            support::readSourceBytes(path, status.getType(), status.getSize()).moveInto(buffer))
      return error;
  }
  version.content = support::digestOf(buffer->getBuffer());
  if (!support::isPlainText(buffer->getBuffer())) {
    llvm::Expected<std::string> decoded = support::decodeSource(buffer->getBuffer());
    if (!decoded)
      return decoded.takeError();
    buffer = llvm::MemoryBuffer::getMemBufferCopy(*decoded);
  }
  if (isHeaderTemplate(path))
    buffer = llvm::MemoryBuffer::getMemBufferCopy(unconfiguredHeader(buffer->getBuffer()));
  const bool isToolkits =
      compilation.toolkit &&
      support::isWithin(support::joinPath(workingFolder, path), compilation.toolkit->includeFolder);
  if (compilation.language == support::Language::Cuda && !isToolkits &&
      !path.starts_with("/usr/include/c++/"))
    if (const std::optional<std::string> respelled = respellForClang(buffer->getBuffer()))
      buffer = llvm::MemoryBuffer::getMemBufferCopy(*respelled);
  return buffers.emplace_back(std::move(buffer))->getBuffer();
}

bool SourceFileSystem::belongsToOtherToolkit(llvm::StringRef path) const {
  return llvm::any_of(otherToolkits, [&](llvm::StringRef folder) {
    return path.starts_with(folder) && comesWithToolkit(path.substr(folder.size()));
  });
}

std::string SourceFileSystem::tidyName(llvm::StringRef path) const {
  if (path == compilation.file)
    return path.str();
  llvm::SmallString<256> tidy(path);
  llvm::sys::path::remove_dots(tidy, /*remove_dot_dot=*/true);
  // After a link, ".." leads somewhere else than the text suggests.
  if (path.contains("..") && !fs::equivalent(path, tidy))
    tidy = support::canonicalPath(path);
  const bool isInProject =
      (workingFolder != "/" && support::isWithin(tidy, workingFolder)) ||
      (!compilation.repository.empty() && support::isWithin(tidy, compilation.repository));
  return isInProject && llvm::sys::path::is_relative(compilation.file) ? support::relativePath(tidy)
                                                                       : tidy.str().str();
}

} // namespace indexlint::frontend
