#pragma once

#include "checks/execute/code/Bytecode.h"

// What follows from the jumps of compiled code.

namespace indexlint::execute {

/// Where the arms of the branch meet again, unless they abort. It makes a `Join` of that.
const Instruction *joinOf(Bytecode &code, const Instruction &branch);

/// The loops that leave only floats in memory, which seldom reach an address, a branch or a size.
void markLightLoops(Bytecode &code, link::Linker &linker);
void markWaysToLaunches(Bytecode &code, link::Linker &linker,
                        llvm::function_ref<bool(const Function &)> leadsToLaunch);

} // namespace indexlint::execute
