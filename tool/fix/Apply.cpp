#include "checks/support/files/DraftFile.h"
#include "checks/support/files/Paths.h"
#include "tool/fix/Fixes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <deque>
#include <set>

#include <sys/xattr.h>
#include <unistd.h>

namespace indexlint::fix {
namespace {

namespace fs = llvm::sys::fs;

/// Access lists and security labels are among them. Those that we may not set are left out.
void copyAttributes(const std::string &from, int to) {
  constexpr size_t kLargestOnLinux = 65536;
  std::string names(kLargestOnLinux, '\0');
  std::string value(kLargestOnLinux, '\0');
  names.resize(std::max<ssize_t>(::listxattr(from.c_str(), names.data(), names.size()), 0));
  for (size_t at = 0; at < names.size(); at = names.find('\0', at) + 1)
    if (const ssize_t size = ::getxattr(from.c_str(), &names[at], value.data(), value.size());
        size >= 0)
      ::fsetxattr(to, &names[at], value.data(), size, 0);
}

std::error_code writeLike(const support::DraftFile &draft, llvm::StringRef bytes,
                          const std::string &model, const fs::file_status &status) {
  if (const std::error_code error = draft.write([&](llvm::raw_ostream &out) { out << bytes; }))
    return error;
  const int descriptor = draft.descriptor();
  // Only root may give a file away, but its group may be one of ours.
  if (fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup()))
    std::ignore = fs::changeFileOwnership(descriptor, ::geteuid(), status.getGroup());
  copyAttributes(model, descriptor);
  if (const std::error_code error = fs::setPermissions(descriptor, status.permissions()))
    return error;
  return ::fsync(descriptor) == 0 ? std::error_code() : llvm::errnoAsErrorCode();
}

/// The new content of a file, complete and beside it. Removed unless it is committed.
class StagedFile {
public:
  explicit StagedFile(const FixedFile &file)
      : file(file), path(support::canonicalPath(file.path)) {}

  llvm::Error write() {
    fs::file_status status;
    if (const std::error_code error = fs::status(path, status))
      return llvm::errorCodeToError(error);
    if (!fs::can_write(path) || (status.permissions() & fs::all_write) == 0)
      return llvm::createStringError("it is read-only");
    draft = std::make_unique<support::DraftFile>(
        support::joinPath(llvm::sys::path::parent_path(path), ".cuda-index-lint-"),
        fs::owner_read | fs::owner_write);
    if (draft->error())
      return llvm::createStringError("cannot write in its folder: " + draft->error().message());
    return llvm::errorCodeToError(
        writeLike(*draft, applied(file.bytes.before, file.bytes.replacements), path, status));
  }

  llvm::Error checkUnchanged() const {
    const auto current = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                     /*RequiresNullTerminator=*/false,
                                                     /*IsVolatile=*/true);
    if (!current || (*current)->getBuffer() != file.bytes.before)
      return llvm::createStringError("it has changed since it was read");
    return llvm::Error::success();
  }

  llvm::Error commit() const { return llvm::errorCodeToError(draft->keepAs(path)); }

  const FixedFile &file;
  bool isRefused = false;

private:
  /// With links resolved, so that they stay links.
  std::string path;
  std::unique_ptr<support::DraftFile> draft;
};

} // namespace

FixOutcome applyFixes(llvm::ArrayRef<FixedFile> files) {
  // A signal waits, or a fix that spans files would be left half made.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const llvm::scope_exit unblock([&] { sigprocmask(SIG_SETMASK, &before, nullptr); });
  FixOutcome outcome;
  std::deque<StagedFile> staged(files.begin(), files.end());
  std::set<size_t> unfixed;
  const auto attempt = [&](StagedFile &each, llvm::Error error) {
    if (!error)
      return true;
    each.isRefused = true;
    unfixed.insert(each.file.findings.begin(), each.file.findings.end());
    outcome.problems.push_back(
        {{{.file = each.file.path}, "not fixed: " + llvm::toString(std::move(error))},
         Severity::Error});
    return false;
  };

  for (StagedFile &each : staged)
    attempt(each, each.write());
  for (StagedFile &each : staged)
    if (!each.isRefused)
      attempt(each, each.checkUnchanged());
  const auto isStranded = [&](const StagedFile &each) {
    return !each.isRefused && llvm::any_of(each.file.findings, [&](size_t finding) {
      return unfixed.contains(finding);
    });
  };
  for (auto next = llvm::find_if(staged, isStranded); next != staged.end();
       next = llvm::find_if(staged, isStranded))
    attempt(*next, llvm::createStringError("its fix needs a change to a file that was not fixed"));

  std::set<size_t> fixed;
  for (StagedFile &each : staged) {
    if (!each.isRefused && attempt(each, each.commit())) {
      ++outcome.files;
      fixed.insert(each.file.findings.begin(), each.file.findings.end());
    }
  }
  outcome.findings =
      llvm::count_if(fixed, [&](size_t finding) { return !unfixed.contains(finding); });
  return outcome;
}

} // namespace indexlint::fix
