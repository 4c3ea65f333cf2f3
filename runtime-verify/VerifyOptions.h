#pragma once

#include "checks/frontend/build/Reading.h"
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
  /// Whether the driver may keep what it compiles, for later runs.
  bool cachesKernels = false;
};

/// What the analysis chose for a file, which a process that was started before it cannot know.
struct UnitReading {
  std::string file;
  frontend::Reading reading;

  auto fields() { return std::tie(file, reading); }
};

/// How to compile the file that a `Replay::unit` names, or nothing if it is unknown.
using CompilationLookup = std::function<std::optional<frontend::Compilation>(llvm::StringRef unit)>;

} // namespace indexlint::runtime
