#include "checks/support/files/OutputFile.h"

#include "checks/support/files/DraftFile.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::support {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error cannotWrite(llvm::StringRef path, const llvm::Twine &reason) {
  return llvm::createStringError("cannot write '" + path + "': " + reason);
}

/// A link, pipe or device, such as /dev/stderr, which a rename would take away.
bool isWrittenInPlace(llvm::StringRef path) {
  return fs::is_symlink_file(path) || (fs::exists(path) && !fs::is_regular_file(path));
}

std::error_code writeInPlace(llvm::StringRef path,
                             llvm::function_ref<void(llvm::raw_ostream &)> write) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  if (error)
    return error;
  write(out);
  out.close();
  error = out.error();
  out.clear_error();
  return error;
}

std::error_code replace(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  const DraftFile draft(path + ".");
  const std::error_code error = draft.write(write);
  return error ? error : draft.keepAs(path);
}

} // namespace

llvm::Error prepareOutputFile(llvm::StringRef path) {
  if (path == "-")
    return llvm::Error::success();
  if (languageOfSource(path) || isHeader(path))
    return cannotWrite(path, "it has the name of a source file");
  const std::string target = canonicalPath(path);
  if (languageOfSource(target) || isHeader(target))
    return cannotWrite(path, "it is a link to the source file '" + target + "'");
  if (llvm::is_contained({".cuda-index-lint.yaml", ".cuda-index-lint.yml", "compile_commands.json"},
                         llvm::sys::path::filename(target)))
    return cannotWrite(path, "runs read their settings from a file of that name");
  if (fs::is_directory(path))
    return cannotWrite(path, "it is a folder");
  const llvm::StringRef folder =
      llvm::sys::path::has_parent_path(path) ? llvm::sys::path::parent_path(path) : ".";
  std::error_code error = fs::create_directories(folder);
  if (!error && !fs::is_directory(folder))
    error = std::make_error_code(std::errc::not_a_directory);
  if (!error && !isWrittenInPlace(path))
    error = fs::access(folder, fs::AccessMode::Write);
  return error ? cannotWrite(path, error.message()) : llvm::Error::success();
}

llvm::Error checkOutputIsNoInput(llvm::StringRef path, llvm::ArrayRef<std::string> inputs) {
  if (path != "-" && fs::is_regular_file(path))
    for (const std::string &input : inputs)
      if (fs::equivalent(path, input))
        return cannotWrite(path, "this run reads it");
  return llvm::Error::success();
}

llvm::Error writeOutputFile(llvm::StringRef path,
                            llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (path == "-") {
    write(llvm::outs());
    llvm::outs().flush();
    return llvm::Error::success();
  }
  const std::error_code error = (isWrittenInPlace(path) ? writeInPlace : replace)(path, write);
  return error ? cannotWrite(path, error.message()) : llvm::Error::success();
}

} // namespace indexlint::support
