#pragma once

#include "checks/frontend/Compilation.h"
#include "runtime-verify/Verification.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace indexlint {

struct VerifyOptions {
  /// Without a choice, the GPU if there is one and else the CPU.
  std::optional<Backend> backend;
  /// For one trial, its compilation included.
  std::chrono::seconds timeLimit{60};
  /// The host memory that the process which runs the trials may hold.
  uint64_t memoryLimitBytes = uint64_t{4} << 30;
};

/// How to compile the file that a `Replay::unit` names, or nothing if it is unknown.
using CompilationLookup = std::function<std::optional<Compilation>(llvm::StringRef unit)>;

/// Runs trials in a child process, which compiles each file once and holds one GPU context.
class Verifier {
public:
  /// Forks, so call it while the process has one thread. Call it before the analysis: the child
  /// opens the GPU meanwhile. `lookup` runs in the child, on the memory as it is at this call.
  /// Fails if the GPU is demanded and there is no driver.
  static llvm::Expected<std::unique_ptr<Verifier>> start(VerifyOptions options,
                                                         CompilationLookup lookup);
  virtual ~Verifier() = default;

  /// One result a trial, in order. A trial that crashes or passes a limit is inconclusive, and the
  /// rest go on in a fresh fork. Fails only if the GPU is demanded and cannot be opened.
  virtual llvm::Expected<std::vector<Verification>> verify(llvm::ArrayRef<Trial> trials) = 0;
};

} // namespace indexlint
