#pragma once

#include "checks/evaluate/loops/LoopProbe.h"

namespace indexlint::evaluate {

/// Evaluates a loop. Doubling and halving loops are unrolled, as are short ones that fill a table.
/// Any other runs once, for a symbolic iteration `k`, in which each counter is `start + k * step`.
void runLoop(Machine &machine, LoopHints &hints, const Node &loop);

} // namespace indexlint::evaluate
