#pragma once

#include "checks/model/Program.h"

namespace indexlint {

class Evaluator;

/// Evaluates a loop. Doubling and halving loops are unrolled, as are short ones that fill a table.
/// Any other runs once, for a symbolic iteration `k`, in which each counter is `start + k * step`.
void runLoop(Evaluator &evaluator, const Node &loop);

} // namespace indexlint
