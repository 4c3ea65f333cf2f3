#pragma once

#include "runtime-verify/compile/DeviceCode.h"
#include "runtime-verify/instrument/KernelMap.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>

namespace indexlint::runtime {

/// Rewrites the kernel's module into the body of one thread of the replay's launch, in which all
/// memory is reached through the monitor.
llvm::Expected<KernelMap> instrument(CompiledKernel &kernel, const Replay &replay,
                                     Abilities abilities, Binding binding);

/// What the kernel's declaration and variables demand of a launch.
struct KernelDemands {
  uint64_t staticSharedBytes = 0;
  /// From `__launch_bounds__`.
  std::optional<uint64_t> maxThreads;
  std::optional<Triple> cluster;
  bool allowsLargeClusters = false;
};

KernelDemands demandsOf(const CompiledKernel &kernel);

} // namespace indexlint::runtime
