#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace indexlint::support {

/// Runs `life` once for each rank, on fibres that take turns in the order of their ranks. A fibre
/// gives way only through the two functions below.
llvm::Error runFibres(uint32_t groups, uint32_t groupSize,
                      llvm::function_ref<void(uint32_t rank)> life);

/// Runs every other fibre once.
void pauseFibre();
/// Waits until all the fibres of its group have called it.
void synchroniseFibres();

} // namespace indexlint::support
