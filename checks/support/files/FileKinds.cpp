#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::support {

std::optional<Language> languageOfSource(llvm::StringRef path) {
  const llvm::StringRef spelled = llvm::sys::path::extension(path);
  if (spelled == ".c")
    return Language::C;
  const std::string extension = spelled.lower();
  if (extension == ".cu")
    return Language::Cuda;
  if (llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"}, extension))
    return Language::Cxx;
  return std::nullopt;
}

bool isHeader(llvm::StringRef path) {
  return llvm::is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"},
                            llvm::sys::path::extension(path).lower());
}

bool isNotebook(llvm::StringRef path) { return path.ends_with_insensitive(".ipynb"); }

bool isHost(llvm::StringRef path) { return path.ends_with_insensitive(".py") || isNotebook(path); }

llvm::StringRef hostOf(llvm::StringRef path) {
  for (size_t at = path.find('#'); at != llvm::StringRef::npos; at = path.find('#', at + 1))
    if (isHost(path.take_front(at)) && !llvm::sys::fs::exists(path.take_front(path.find('/', at))))
      return path.take_front(at);
  return path;
}

} // namespace indexlint::support
