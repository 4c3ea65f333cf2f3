#pragma once

#include "checks/frontend/build/Compilation.h"
#include "runtime-verify/Verification.h"

#include <chrono>
#include <functional>

namespace indexlint::runtime {

struct VerifyOptions {
  /// Without a choice, the GPU if there is one and else the CPU.
  std::optional<Backend> backend;
  /// For one trial, its compilation included.
  std::chrono::seconds timeLimit{60};
  /// The host memory that the process which runs the trials may hold.
  uint64_t memoryLimitBytes = uint64_t{4} << 30;
};

/// How to compile the file that a `Replay::unit` names, or nothing if it is unknown.
using CompilationLookup = std::function<std::optional<frontend::Compilation>(llvm::StringRef unit)>;

} // namespace indexlint::runtime
