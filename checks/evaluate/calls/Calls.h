#pragma once

#include "checks/evaluate/memory/Recorder.h"

#include "llvm/ADT/DenseMap.h"

namespace indexlint::evaluate {

/// Calls, whether they are followed or not, and pointers to functions.
class Calls : MachinePart {
public:
  Calls(Machine &machine, Pointers &pointers, Recorder &recorder)
      : MachinePart(machine), pointers(pointers), recorder(recorder) {}

  Expr functionPointer(link::Routine routine);
  link::Routine routineAt(Expr functionPointer) const { return routines[functionPointer.index()]; }
  /// `action` gets nothing for a pointer of unknown value.
  Expr forEachCallee(Expr pointer, ScalarType type,
                     llvm::function_ref<Expr(std::optional<link::Routine>)> action);
  Expr call(const Node &node);
  Expr invoke(link::Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type,
              SourceRange place);
  /// What a caller out of sight, or the system, passes.
  std::vector<Expr> unknownArguments(link::Routine entry);

private:
  bool shouldFollow(link::Routine callee, size_t argumentCount) const;
  Expr callUnseen(const Node &node, std::optional<link::Routine> callee,
                  llvm::ArrayRef<Expr> arguments);

  Pointers &pointers;
  Recorder &recorder;
  std::vector<link::Routine> routines;
  llvm::DenseMap<const Function *, Expr> functionPointers;
};

} // namespace indexlint::evaluate
