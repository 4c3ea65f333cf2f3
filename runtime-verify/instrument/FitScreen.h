#pragma once

#include "runtime-verify/instrument/KernelMap.h"
#include "runtime-verify/screen/Plan.h"

namespace llvm {
class Module;
} // namespace llvm

namespace indexlint::runtime {

struct ScreenPlans {
  screen::KernelPlan kernel{};
  std::vector<screen::RegionPlan> regions;
  bool synchronises = false;
};

/// Makes a module that was instrumented with `Binding::Inputs` call the screen and not the monitor.
/// Nothing if the kernel is one that only the monitor can follow.
std::optional<ScreenPlans> fitScreen(llvm::Module &module, const KernelMap &map);

} // namespace indexlint::runtime
