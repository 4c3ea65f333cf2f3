#pragma once

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace indexlint::runtime {

/// Splits the structs in local memory into values.
void splitLocals(llvm::Function &function);

/// A quick clean-up, which is safe only once the checks are in.
void optimise(llvm::Function &function, llvm::TargetMachine &machine);

/// Inlines all that is not marked otherwise, and folds what that makes constant.
void specialise(llvm::Module &module, llvm::TargetMachine &machine);

/// As for a release.
void optimiseFully(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace indexlint::runtime
