#pragma once

#include "checks/evaluate/memory/Pointers.h"
#include "checks/evaluate/memory/Subobjects.h"
#include "checks/evaluate/tensors/Tensors.h"

namespace indexlint::evaluate {

/// Writes down in the running launch what its kernel does.
class Recorder : MachinePart {
public:
  Recorder(Machine &machine, Pointers &pointers, Subobjects &subobjects, Tensors &tensors)
      : MachinePart(machine), pointers(pointers), subobjects(subobjects), tensors(tensors) {}

  void record(Expr pointer, Int width, AccessKind kind, const Node &source,
              llvm::ArrayRef<Expr> stored = {});
  void describeBuffer(ObjectId object);
  void blindSpot(SourceRange range, BoundsVerdict cause,
                 std::optional<Expr> condition = std::nullopt);
  /// Whether code that is given these can reach memory that the rules are about.
  bool reachesBuffers(llvm::ArrayRef<Expr> arguments);
  void surfaceWrite(const Node &node, llvm::ArrayRef<Expr> given);
  void barrier(const Node &node);
  /// For a fence or a gate. Counts do not tell what those order.
  Expr ordering(const Node &node);
  Expr warpCall(const Node &node);
  void noteUnseenCode(Cooperation cooperation, llvm::ArrayRef<Expr> arguments);

private:
  /// Notes when a kernel may not use the pointer at all.
  void checkValidity(Expr pointer, llvm::ArrayRef<Pointee> targets, AccessKind kind,
                     const Node &source);
  uint32_t alignmentOf(const Node &source, Int width) const;

  Pointers &pointers;
  Subobjects &subobjects;
  Tensors &tensors;
};

} // namespace indexlint::evaluate
