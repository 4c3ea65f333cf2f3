#pragma once

#include "checks/frontend/build/Project.h"
#include "checks/support/process/ChildProcess.h"
#include "tool/engine/workers/Workers.h"

namespace indexlint::verify {

/// Precompiles headers that a replay will need, in other processes, until it is destroyed. A
/// failure only leaves the work to the replay.
class Precompiler {
public:
  /// What every file needs, for the analysis and for the run.
  static Precompiler ofPrelude(frontend::ProjectOptions options,
                               const engine::WorkerLimits &limits);
  /// What the run needs of the first files.
  static Precompiler ofFiles(frontend::Project &project, llvm::ArrayRef<std::string> files,
                             const engine::WorkerLimits &limits);

  void wait() const;

private:
  Precompiler(const frontend::ProjectOptions &options, size_t count,
              const engine::WorkerLimits &limits, llvm::function_ref<llvm::Error(size_t)> parse);

  std::unique_ptr<support::ChildProcess> child;
};

} // namespace indexlint::verify
