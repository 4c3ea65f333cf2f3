#pragma once

#include "checks/frontend/build/Project.h"
#include "runtime-verify/record/Recording.h"
#include "tool/engine/workers/Workers.h"

namespace indexlint::verify {

/// The files of the working folder's project whose text seems to define a recorded kernel.
std::vector<std::string> sourcesOfKernels(const record::Recording &recording);

/// Precompiles the headers that a replay of these files will need, while `other` runs.
void precompileBeside(frontend::Project &project, llvm::ArrayRef<std::string> files,
                      const engine::WorkerLimits &limits, llvm::function_ref<void()> other);

} // namespace indexlint::verify
