#pragma once

#include "runtime-verify/execute/Device.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace indexlint::runtime {

/// The `screen::Launch` in the constant memory of a screened kernel's module.
inline constexpr const char *kScreenLaunchName = "screenLaunch";

struct Ptx {
  /// To be linked. The driver compiles and caches each by itself.
  std::vector<std::string> parts;
  std::string kernelName;
};

// `capability` is the device's, such as 90.

llvm::Expected<Ptx> ptxWithMonitor(const Source &source, MonitorNeeds needs, unsigned capability);
llvm::Expected<Ptx> ptxWithScreen(const Source &source, unsigned capability);

/// The kernel itself, optimised and with no checks.
llvm::Expected<Ptx> originalPtx(const llvm::Function &kernel, llvm::StringRef libdevice,
                                unsigned capability);

/// A kernel that makes the same demands of a launch as another, and does nothing.
Ptx probePtx(const KernelDemands &demands);

} // namespace indexlint::runtime
