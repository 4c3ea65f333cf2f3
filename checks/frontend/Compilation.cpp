#include "checks/frontend/Compilation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace indexlint {

std::string Architecture::name() const {
  std::string text = "sm_" + std::to_string(number);
  if (suffix != '\0')
    text += suffix;
  return text;
}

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

} // namespace indexlint
