#pragma once

#include "checks/evaluate/memory/Pointers.h"

#include "llvm/ADT/DenseMap.h"

namespace indexlint::evaluate {

/// The calls that are followed, and pointers to functions.
class Calls : MachinePart {
public:
  Calls(Machine &machine, Pointers &pointers) : MachinePart(machine), pointers(pointers) {}

  Expr functionPointer(link::Routine routine);
  link::Routine routineAt(Expr functionPointer) const { return routines[functionPointer.index()]; }
  /// `action` gets nothing for a pointer of unknown value.
  Expr forEachCallee(Expr pointer, ScalarType type,
                     llvm::function_ref<Expr(std::optional<link::Routine>)> action);
  bool shouldFollow(link::Routine callee, size_t argumentCount) const;
  Expr invoke(link::Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type,
              SourceRange place);
  /// What a caller out of sight, or the system, passes.
  std::vector<Expr> unknownArguments(link::Routine entry);

private:
  Pointers &pointers;
  std::vector<link::Routine> routines;
  llvm::DenseMap<const Function *, Expr> functionPointers;
};

} // namespace indexlint::evaluate
