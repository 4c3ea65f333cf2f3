#pragma once

#include "checks/evaluate/calls/Calls.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace indexlint::evaluate {

/// Makes each global's object when it is first met, and runs its initialiser.
class Globals : MachinePart {
public:
  Globals(Machine &machine, Calls &calls) : MachinePart(machine), calls(calls) {}

  ObjectId global(size_t unit, uint32_t index);
  /// Runs the initialisers that have effects, as happens before `main`.
  void startUp(link::Routine main);
  /// Forgets the globals that a call may write, if it is not followed. `callee` is absent for a
  /// pointer of unknown value.
  void forgetWrittenBy(std::optional<link::Routine> callee);
  /// Makes the variables met so far what they are at an entry point other than `main`.
  void forgetAll();

private:
  void initialiseGlobal(size_t unit, uint32_t index, ObjectId object);
  void forgetWrittenIn(size_t unit, std::optional<link::Routine> callee);

  Calls &calls;
  /// The file whose start-up was run.
  std::optional<size_t> startedUnit;
  llvm::DenseMap<const Global *, ObjectId> globals;
  llvm::StringMap<ObjectId> exportedGlobals;
};

} // namespace indexlint::evaluate
