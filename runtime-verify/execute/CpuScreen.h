#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/screen/Screen.h"

#include "llvm/Support/Error.h"

namespace indexlint::runtime {

/// Shares a launch's blocks out among the cores. Threads that synchronise run as fibres.
llvm::Error screenOnCpu(decltype(screen::screenThread) *life, bool synchronises,
                        const screen::Launch &launch, const Triple &grid, const Triple &block);

// What screen/Platform.h expects of the CPU.
void awaitBlockOnCpu();
bool meetLanesOnCpu(uint32_t site, uint32_t mask, uint64_t offer);
uint64_t offerOnCpu(uint32_t lane);

} // namespace indexlint::runtime
