#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// What it takes besides a sign to call a launch swapped.
enum class SwapProof : uint8_t { Nothing, AnyFault, CuredOverrun, Impossible };

struct SwapSign {
  llvm::StringRef evidence;
  SwapProof needs = SwapProof::Impossible;
};

/// The strongest sign that the block stands in the grid's place.
SwapSign signOfSwap(Inspection &inspection);

} // namespace indexlint::analyses
