#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace indexlint::runtime {

/// Gives some value, as a GPU does, where a CPU would trap or LLVM would assume anything.
void defuse(llvm::Function &function);

} // namespace indexlint::runtime
