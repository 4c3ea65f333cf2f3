#include "checks/frontend/Project.h"

#include "llvm/Support/FileSystem.h"

namespace indexlint {

struct Project::State {
  Compilation shared;
};

Project::Project(std::unique_ptr<State> state) : state(std::move(state)) {}
Project::Project(Project &&) noexcept = default;
Project &Project::operator=(Project &&) noexcept = default;
Project::~Project() = default;

llvm::Expected<Project> Project::open(const ProjectOptions &options) {
  Compilation shared;
  for (const std::string &folder : options.includeFolders)
    shared.flags.push_back("-I" + folder);
  for (const std::string &define : options.defines)
    shared.flags.push_back("-D" + define);
  if (!options.standard.empty())
    shared.flags.push_back("-std=" + options.standard);
  llvm::append_range(shared.flags, options.compilerFlags);
  llvm::append_range(shared.flags, options.extraArguments);
  const std::string root = options.cudaPath.empty() ? "/usr/local/cuda" : options.cudaPath;
  if (!llvm::sys::fs::exists(root + "/include/cuda.h"))
    return llvm::createStringError("no CUDA toolkit in '" + root + "'");
  shared.toolkit = Toolkit{root + "/include", root + "/nvvm/libdevice/libdevice.10.bc", 13000};
  return Project(std::make_unique<State>(State{std::move(shared)}));
}

llvm::Expected<Compilation> Project::compilationFor(llvm::StringRef file) {
  Compilation compilation = state->shared;
  compilation.file = file;
  compilation.language = languageOfSource(file).value_or(Language::Cuda);
  return compilation;
}

} // namespace indexlint
