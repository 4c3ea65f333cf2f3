#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem.h"

#include <string>

namespace indexlint::support {

/// A new file that is removed, also when a signal ends the program, unless it is given its final
/// name. LLVM's own would take a % in the folder's name for a wildcard.
class DraftFile {
public:
  /// Its name is `prefix` and some random digits.
  explicit DraftFile(const llvm::Twine &prefix,
                     unsigned permissions = llvm::sys::fs::all_read | llvm::sys::fs::all_write);
  DraftFile(const DraftFile &) = delete;
  DraftFile &operator=(const DraftFile &) = delete;
  ~DraftFile();

  /// Why it could not be made.
  std::error_code error() const { return failure; }
  const std::string &path() const { return name; }
  int descriptor() const { return opened; }

  std::error_code write(llvm::function_ref<void(llvm::raw_ostream &)> writeTo) const;
  std::error_code keepAs(const llvm::Twine &target) const;

private:
  std::string name;
  int opened = -1;
  std::error_code failure;
};

} // namespace indexlint::support
