#include "tests/frontend/ScratchProject.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>

namespace indexlint {

std::vector<std::string> describe(const std::vector<Remark> &remarks) {
  std::vector<std::string> lines;
  lines.reserve(remarks.size());
  for (const auto &[place, message] : remarks)
    lines.push_back(place.file + ":" + std::to_string(place.line) + ": " + message);
  return lines;
}

ScratchProject::ScratchProject() {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("indexlint", folder))
    throw std::system_error(error);
  root = std::filesystem::canonical(folder.c_str());
  std::filesystem::current_path(root);
  std::filesystem::create_directory(".git");
  options.cudaPath = "none";
  options.cacheFolder.clear();
}

ScratchProject::~ScratchProject() {
  std::filesystem::current_path(formerFolder);
  std::filesystem::remove_all(root);
}

void ScratchProject::write(const std::filesystem::path &path, llvm::StringRef bytes) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  std::ofstream(path, std::ios::binary) << bytes.str();
}

llvm::Expected<Compilation> ScratchProject::compilationOf(llvm::StringRef file) const {
  llvm::Expected<Project> project = Project::open(options);
  if (!project)
    return project.takeError();
  return project->compilationFor(file);
}

llvm::Expected<ParseOutcome> ScratchProject::tryParse(llvm::StringRef file) const {
  return parse(valueOf(compilationOf(file)), [](auto & /*context*/, auto /*errors*/) {});
}

std::vector<std::string> ScratchProject::faultsOf(llvm::StringRef file) const {
  const ParseOutcome outcome = parsed(file);
  std::vector<std::string> faults = describe(outcome.missingHeaders);
  llvm::append_range(faults, describe(outcome.errors));
  return faults;
}

} // namespace indexlint
