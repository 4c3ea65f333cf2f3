#pragma once

#include "checks/evaluate/machine/Machine.h"

namespace indexlint::evaluate {

/// One thing that a pointer may point to.
struct Pointee {
  Expr condition;
  ObjectId object;
  Expr offset;
  /// The number of its innermost subobject, from 1; or 0.
  uint32_t subobject = 0;
};

inline uint32_t subobjectOf(Expr address) {
  return address.operands().size() > 1 ? static_cast<uint32_t>(address.operand(1).value()) : 0;
}

/// Pointer arithmetic, and reading and writing through pointers.
class Pointers : MachinePart {
public:
  explicit Pointers(Machine &machine) : MachinePart(machine) {}

  llvm::SmallVector<Pointee, 1> targetsOf(Expr pointer);
  Expr advance(Expr pointer, Expr bytes);
  /// The pointer with each of its addresses replaced.
  Expr mapAddresses(Expr pointer, llvm::function_ref<Expr(Expr)> replace);
  Expr isNull(Expr pointer);
  Expr comparePointers(Operator op, ScalarType type, Expr a, Expr b);
  bool isSharedWithOtherThreads(ObjectId object);
  void noteGuessedOffsets(Expr pointer) {
    for (const ObjectId object : pointeesOf(pointer))
      memory[object].hasGuessedOffsets = true;
  }

  Expr read(Expr pointer, ScalarType type, const Node &source, llvm::StringRef name);
  void write(Expr pointer, ScalarType type, Expr value);
  void writeAll(Expr pointer, llvm::ArrayRef<Cell> cells);
  void forget(Expr pointer, std::optional<Int> bytes, Filling filling);
  /// Forgets what is known of the object's values, or with a type, of those of that type.
  void forgetValues(ObjectId object, std::optional<ScalarType> type = std::nullopt);
  /// Forgets that a buffer in device memory is unset, or holds zeros or a formula.
  void forgetData(ObjectId object);
  /// The same for all of them, as after code that may reach any.
  void forgetAllData();
  /// Forgets the values of every object that has escaped.
  void forgetEscaped();
  /// Names the three extents of a `dim3`.
  void nameFields(Expr pointer, llvm::StringRef name, SourceRange place, bool isParameter = false);

private:
  void noteWrite(ObjectId object, Interval offset, std::optional<Int> bytes);
  void writeAliases(const Pointee &target, ScalarType type);
  Expr readDeviceMemory(const Pointee &target, ScalarType type, const Node &source);
};

} // namespace indexlint::evaluate
