#pragma once

#include "checks/evaluate/memory/Pointers.h"

namespace indexlint::evaluate {

/// Writes down in the running launch what its kernel does.
class Recorder : MachinePart {
public:
  Recorder(Machine &machine, Pointers &pointers) : MachinePart(machine), pointers(pointers) {}

  void record(Expr pointer, Int width, AccessKind kind, const Node &source,
              llvm::ArrayRef<Expr> stored = {});
  void describeBuffer(ObjectId object);
  void barrier(const Node &node);
  void noteUnseenCode(Cooperation cooperation, llvm::ArrayRef<Expr> arguments);

private:
  Pointers &pointers;
};

} // namespace indexlint::evaluate
