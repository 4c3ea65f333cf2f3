#include "checks/support/files/RootPaths.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"

#include "llvm/Support/FileSystem.h"

namespace indexlint::support {
namespace {

std::optional<std::string> nearestWorkTree(llvm::StringRef path) {
  for (const std::string &folder : foldersAbove(joinPath(path, ".git")))
    if (llvm::sys::fs::exists(joinPath(folder, ".git")))
      return folder;
  return std::nullopt;
}

} // namespace

std::optional<std::string> workTreeOf(llvm::StringRef path) {
  const std::string real = canonicalPath(path);
  const std::optional<std::string> current = nearestWorkTree(canonicalPath("."));
  return current && isWithin(real, *current) ? current : nearestWorkTree(real);
}

std::string pathFrom(llvm::StringRef root, llvm::StringRef file) {
  const std::string real = canonicalPath(hostOf(file));
  return isWithin(real, root) ? llvm::StringRef(real).substr(root.size()).ltrim('/').str() : real;
}

} // namespace indexlint::support
