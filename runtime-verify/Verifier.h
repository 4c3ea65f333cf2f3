#pragma once

#include "runtime-verify/VerifyOptions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace indexlint::runtime {

/// Runs trials in a child process, which compiles each file once and holds one GPU context.
class Verifier {
public:
  /// Forks, so call it while the process has one thread. Call it before the analysis: the child
  /// opens the GPU meanwhile. `lookup` runs in the child, on the memory as it is at this call.
  /// Fails if the GPU is demanded and there is no driver.
  static llvm::Expected<std::unique_ptr<Verifier>> start(VerifyOptions options,
                                                         CompilationLookup lookup);
  virtual ~Verifier() = default;

  /// Begins with what the next `verify` is likely to be given. No result depends on that.
  virtual void expect(llvm::ArrayRef<Trial> /*trials*/, llvm::ArrayRef<UnitReading> /*readings*/) {}

  /// One result a trial, in order. A trial that crashes or passes a limit is inconclusive, and the
  /// rest go on in a fresh fork. Fails only if the GPU is demanded and cannot be opened.
  virtual llvm::Expected<std::vector<Verification>>
  verify(llvm::ArrayRef<Trial> trials, llvm::ArrayRef<UnitReading> readings) = 0;
};

} // namespace indexlint::runtime
