#pragma once

#include "checks/evaluate/calls/Calls.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace indexlint::evaluate {

/// Makes each global's object when it is first met, and runs its initialiser.
class Globals : MachinePart {
public:
  Globals(Machine &machine, Calls &calls) : MachinePart(machine), calls(calls) {}

  /// By its index in the running function's file.
  ObjectId global(uint32_t index);

private:
  void initialiseGlobal(ObjectId object, const Global &global);

  Calls &calls;
  llvm::DenseMap<const Global *, ObjectId> globals;
  llvm::StringMap<ObjectId> exportedGlobals;
};

} // namespace indexlint::evaluate
