#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace indexlint::runtime {

/// Runs `life` once for each rank, on fibres that take turns in the order of their ranks. A fibre
/// gives way only through `monitor::platform`.
llvm::Error runFibres(uint32_t count, llvm::function_ref<void(uint32_t rank)> life);

} // namespace indexlint::runtime
