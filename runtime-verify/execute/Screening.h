#pragma once

#include "runtime-verify/execute/Contents.h"
#include "runtime-verify/instrument/FitScreen.h"

namespace indexlint::runtime {

/// Whether the whole launch ran and raised no doubt. False too if it is beyond the screen's means.
/// The launch must be legal.
llvm::Expected<bool> passesScreen(Device &device, Contents &contents, ScreenedKernel &kernel,
                                  const Trial &trial, const KernelMap &map,
                                  const ScreenPlans &plans);

} // namespace indexlint::runtime
