#pragma once

#include "checks/evaluate/machine/Machine.h"

namespace indexlint::evaluate {

/// Destructors and exceptions.
class Unwinding : MachinePart {
public:
  explicit Unwinding(Machine &machine) : MachinePart(machine) {}

  Expr runFinally(const Node &node);
  void runTry(const Node &node);
  void runThrow();

private:
  State cleanedUp(const Node &node, State leaving);
  /// Somewhere between `entry` and the ends of the block.
  State interrupted(State entry, const Departures &left, ObjectId firstInnerObject);
};

} // namespace indexlint::evaluate
