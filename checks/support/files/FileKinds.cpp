#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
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

} // namespace indexlint::support
