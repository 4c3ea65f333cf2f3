#pragma once

#include "checks/evaluate/memory/Recorder.h"

namespace indexlint::evaluate {

/// The nodes that move values to and from memory.
class Transfers : MachinePart {
public:
  Transfers(Machine &machine, Pointers &pointers, Recorder &recorder, Subobjects &subobjects)
      : MachinePart(machine), pointers(pointers), recorder(recorder), subobjects(subobjects) {}

  Expr allocate(const Node &node);
  void free(const Node &node);
  Expr pin(const Node &node);
  void grow(const Node &node);
  void keep(const Node &node);
  Expr load(const Node &node);
  Expr store(const Node &node);
  Expr atomic(const Node &node);
  void copy(Expr to, Expr from, const Layout &layout, const Node &source);
  void fill(const Node &node);
  void copyBytes(const Node &node);

  /// Told of each buffer that the host copies whole.
  std::function<void(ObjectId, SourceRange)> onReadBack;
  /// If set, told where each store goes, and whether it is a fill or a copy of bytes.
  std::function<void(Expr pointer, bool isOfBytes)> onStore;
  /// Goes before the names of the unknowns that loads make up.
  llvm::StringRef namePrefix;

private:
  bool spansObject(Expr pointer, Expr bytes);
  /// For a copy that is not followed value by value.
  void losePointersIn(Expr source);
  /// Copies what is known of the bytes, whatever their types are.
  void copyCells(Expr to, Expr from, Int bytes);

  Pointers &pointers;
  Recorder &recorder;
  Subobjects &subobjects;
};

} // namespace indexlint::evaluate
