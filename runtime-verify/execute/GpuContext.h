#pragma once

#include "runtime-verify/execute/Driver.h"
#include "runtime-verify/execute/Ptx.h"

#include <mutex>

namespace indexlint::runtime {

/// A kernel whose module stays loaded as long as this object, or a copy.
struct LoadedKernel {
  std::shared_ptr<void> module;
  Driver::Handle function = nullptr;
};

/// The primary context of one GPU.
class GpuContext {
public:
  GpuContext(const Driver &driver, int device) : driver(driver), device(device) {}

  /// Makes it the calling thread's. The first call creates it.
  llvm::Error enter();
  /// Several threads may compile at once.
  llvm::Expected<LoadedKernel> load(llvm::Expected<Ptx> ptx);
  /// Runs a kernel to its end.
  llvm::Error run(const LoadedKernel &kernel, const Triple &grid, const Triple &block,
                  uint32_t sharedBytes, void **arguments);
  /// Starts it, and returns the driver's answer.
  int launch(const LoadedKernel &kernel, const Triple &grid, const Triple &block,
             int64_t sharedBytes, void **arguments) const;
  llvm::Error finish();
  bool hasFaulted() const { return isBroken; }

  const Driver driver;

private:
  int device;
  std::once_flag creation;
  int creationResult = 0;
  Driver::Handle context = nullptr;
  bool isBroken = false;
};

} // namespace indexlint::runtime
