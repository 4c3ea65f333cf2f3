#include "tests/frontend/ScratchProject.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::frontend {

std::vector<std::string> describe(const std::vector<Remark> &remarks) {
  std::vector<std::string> lines;
  lines.reserve(remarks.size());
  for (const auto &[place, message] : remarks)
    lines.push_back(place.file + ":" + std::to_string(place.line) + ": " + message);
  return lines;
}

ScratchProject::ScratchProject() {
  options.cudaPath = "none";
  options.cacheFolder.clear();
}

llvm::Expected<Compilation> ScratchProject::compilationOf(llvm::StringRef file) const {
  llvm::Expected<Project> project = Project::open(options);
  if (!project)
    return project.takeError();
  return project->compilationFor(file);
}

llvm::Expected<ParseOutcome> ScratchProject::tryParse(llvm::StringRef file) const {
  return parse(valueOf(compilationOf(file)), [](const ParsedAst & /*ast*/) {});
}

std::vector<std::string> ScratchProject::faultsOf(llvm::StringRef file) const {
  const ParseOutcome outcome = parsed(file);
  std::vector<std::string> faults = describe(outcome.missingHeaders);
  llvm::append_range(faults, describe(outcome.errors));
  return faults;
}

} // namespace indexlint::frontend
