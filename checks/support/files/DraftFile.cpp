#include "checks/support/files/DraftFile.h"

#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::support {

namespace fs = llvm::sys::fs;

DraftFile::DraftFile(const llvm::Twine &prefix, unsigned permissions) {
  llvm::SmallString<16> digits;
  fs::createUniquePath("%%%%%%%%%%%%", digits, /*MakeAbsolute=*/false);
  name = (prefix + digits).str();
  llvm::sys::RemoveFileOnSignal(name);
  failure = fs::openFileForWrite(name, opened, fs::CD_CreateNew, fs::OF_None, permissions);
}

DraftFile::~DraftFile() {
  if (!failure) {
    std::ignore = fs::closeFile(opened);
    std::ignore = fs::remove(name);
  }
  llvm::sys::DontRemoveFileOnSignal(name);
}

std::error_code DraftFile::write(llvm::function_ref<void(llvm::raw_ostream &)> writeTo) const {
  if (failure)
    return failure;
  llvm::raw_fd_ostream out(opened, /*shouldClose=*/false);
  writeTo(out);
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code DraftFile::keepAs(const llvm::Twine &target) const {
  return fs::rename(name, target);
}

} // namespace indexlint::support
