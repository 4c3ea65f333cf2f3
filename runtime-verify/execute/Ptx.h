#pragma once

#include "runtime-verify/execute/Device.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace indexlint::runtime {

inline constexpr const char *kMonitorKernelName = "monitorKernel";
inline constexpr const char *kProbeKernelName = "probe";

/// Links an instrumented module with the monitor and, unless its path is empty, libdevice.
/// `capability` is the device's, such as 90.
llvm::Expected<std::string> emitPtx(llvm::Module &module, MonitorNeeds needs,
                                    llvm::StringRef libdevice, unsigned capability);

/// The kernel itself, optimised and with no checks, under the probe's name.
llvm::Expected<std::string> emitOriginalPtx(const llvm::Function &kernel, llvm::StringRef libdevice,
                                            unsigned capability);

/// A kernel that makes the same demands of a launch as another, and does nothing.
std::string probePtx(const KernelDemands &demands);

} // namespace indexlint::runtime
