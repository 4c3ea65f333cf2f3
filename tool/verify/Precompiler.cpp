#include "tool/verify/Precompiler.h"

#include "checks/frontend/Parse.h"
#include "checks/support/files/Paths.h"
#include "runtime-verify/compile/DeviceCode.h"

namespace indexlint::verify {
namespace {

llvm::Error parseFile(frontend::Project &project, llvm::StringRef file, bool isForRun) {
  llvm::Expected<frontend::Compilation> compilation = project.compilationFor(file);
  if (!compilation)
    return compilation.takeError();
  return isForRun ? runtime::withDeviceCode(*compilation, [](runtime::KernelCompiler) {})
                  : frontend::parse(*compilation, [](const frontend::ParsedAst &) {}).takeError();
}

} // namespace

Precompiler::Precompiler(const frontend::ProjectOptions &options, size_t count,
                         const engine::WorkerLimits &limits,
                         llvm::function_ref<llvm::Error(size_t)> parse) {
  const auto task = [&](size_t index) -> llvm::Expected<std::string> {
    llvm::consumeError(parse(index));
    return "";
  };
  const auto work = [&](const support::Channel & /*channel*/) {
    engine::runInWorkers(count, limits, task, [](size_t, llvm::Expected<std::string> result) {
      llvm::consumeError(result.takeError());
    });
  };
  if (!options.cacheFolder.empty())
    llvm::consumeError(support::ChildProcess::start(work).moveInto(child));
}

Precompiler Precompiler::ofPrelude(frontend::ProjectOptions options,
                                   const engine::WorkerLimits &limits) {
  const std::string file = support::joinPath(support::canonicalPath("."), "empty.cu");
  options.overlays[file] = "";
  return {options, 2, limits, [&](size_t index) {
            llvm::Expected<frontend::Project> project = frontend::Project::open(options);
            return project ? parseFile(*project, file, index == 0) : project.takeError();
          }};
}

Precompiler Precompiler::ofFiles(frontend::Project &project, llvm::ArrayRef<std::string> files,
                                 const engine::WorkerLimits &limits) {
  return {project.options(), std::min<size_t>(files.size(), limits.jobs), limits,
          [&](size_t index) { return parseFile(project, files[index], true); }};
}

void Precompiler::wait() const {
  if (child)
    child->channel.receive();
}

} // namespace indexlint::verify
