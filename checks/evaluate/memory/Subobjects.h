#pragma once

#include "checks/evaluate/memory/Pointers.h"

namespace indexlint::evaluate {

/// The bounds that a pointer carries beside those of its allocation.
class Subobjects : MachinePart {
public:
  Subobjects(Machine &machine, Pointers &pointers) : MachinePart(machine), pointers(pointers) {}

  /// For `Op::Subobject`.
  Expr subobject(const Node &node);
  /// A pointer that is being given a name, marked if it starts a part of dynamic shared memory.
  Expr carve(Expr pointer, llvm::StringRef name, SourceRange place);
  /// What a call returned, bounded if the call took it from an arena. `before` is the memory at the
  /// call, and `firstValue` the id of the first value that the call made.
  Expr boundSlice(Expr result, const Store &before, uint32_t firstValue, SourceRange place);
  /// The same for the pointers that the call has left in an object.
  void boundSlicesIn(ObjectId holder, const Store &before, uint32_t firstValue, SourceRange place);
  Expr slice(Expr address, Expr bytes, SourceRange place);
  /// A variable of the device as the host names it, which is not its address.
  Expr asHostSymbol(Expr address);
  bool isHostSymbol(const Pointee &target) const;
  void describe(const Pointee &target, Access &access);

private:
  struct Entry {
    SubobjectKind kind;
    /// The part's offset and size; an axis's index and extent; a carving's offset and its parent's.
    Expr first;
    Expr second;
    llvm::StringRef name;
    SourceRange origin;
    unsigned axis = 0;
    uint32_t outer = 0;
    /// Where the pointer stood.
    Expr offset = {};
    bool isHostSymbol = false;
  };

  Expr add(Expr address, Entry entry);
  const Entry *carvingOf(uint32_t subobject) const;

  Pointers &pointers;
  std::vector<Entry> entries;
  llvm::DenseMap<Expr, Expr> hostSymbols;
};

} // namespace indexlint::evaluate
