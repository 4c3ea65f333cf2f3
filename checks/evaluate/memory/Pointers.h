#pragma once

#include "checks/evaluate/machine/Machine.h"

namespace indexlint::evaluate {

/// One thing that a pointer may point to.
struct Target {
  Expr condition;
  ObjectId object;
  Expr offset;
};

/// Pointer arithmetic, and reading and writing through pointers.
class Pointers : MachinePart {
public:
  explicit Pointers(Machine &machine) : MachinePart(machine) {}

  llvm::SmallVector<Target, 1> targetsOf(Expr pointer);
  Expr advance(Expr pointer, Expr bytes);
  Expr isNull(Expr pointer);
  Expr comparePointers(Operator op, ScalarType type, Expr a, Expr b);
  bool isSharedWithOtherThreads(ObjectId object);

  Expr read(Expr pointer, ScalarType type, const Node &source, llvm::StringRef name);
  void write(Expr pointer, ScalarType type, Expr value);
  void forget(Expr pointer, std::optional<Int> bytes, Filling filling);
  /// Names the three extents of a `dim3`.
  void nameFields(Expr pointer, llvm::StringRef name, SourceRange place);

private:
  Expr readDeviceMemory(const Target &target, ScalarType type, const Node &source);
};

} // namespace indexlint::evaluate
