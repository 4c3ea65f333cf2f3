#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <fstream>
#include <string_view>

namespace indexlint {

/// An empty repository that is the working folder for as long as this lives.
class ScratchFolder {
public:
  ScratchFolder() {
    llvm::SmallString<128> path;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("indexlint", path))
      throw std::system_error(error);
    root = std::filesystem::canonical(path.c_str());
    std::filesystem::current_path(root);
    std::filesystem::create_directory(".git");
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::filesystem::current_path(previous);
    std::filesystem::remove_all(root);
  }

  std::string pathOf(std::string_view file) const { return root / file; }

  void write(std::string_view file, std::string_view bytes = "") const {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file, std::ios::binary) << bytes;
  }

private:
  std::filesystem::path previous = std::filesystem::current_path();
  std::filesystem::path root;
};

} // namespace indexlint
