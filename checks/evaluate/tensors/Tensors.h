#pragma once

#include "checks/evaluate/tensors/Shape.h"
#include "checks/model/program/TensorOp.h"

namespace indexlint::evaluate {

/// Evaluates `Op::Tensor`. A tensor never changes, so what is known of it lies outside the store.
class Tensors : MachinePart {
public:
  explicit Tensors(Machine &machine) : MachinePart(machine), shapes(machine) {}

  Expr evaluate(const Node &node);
  /// Rewrites values in terms of what the facts say of all tensors. Nothing if there are none.
  std::optional<Rewriter> settle(llvm::ArrayRef<Expr> facts);
  void describe(uint32_t tensor, Buffer &buffer);

private:
  struct ElementType {
    Expr number;
    Expr bytes;
  };
  struct Tensor {
    Shape *shape = nullptr;
    ElementType type;
    Expr isContiguous;
    llvm::StringRef name = {};
    SourceRange origin = {};
    bool isGiven = false;
    /// The conditions under which it was made.
    std::vector<Expr> path = {};
    /// For a view, the tensor that owns its storage, and its first element there.
    std::optional<std::pair<uint32_t, Expr>> base = std::nullopt;
    std::map<Int, Expr> strides = {};
    /// By the size of an element.
    std::map<int64_t, Expr> storage = {};
  };
  /// A size and its stride.
  using Axis = std::pair<Expr, Expr>;

  Expr apply(const Node &node, Expr handle, llvm::ArrayRef<Expr> given);
  Expr apply(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given);
  uint32_t tensorAt(ObjectId object, llvm::StringRef name);
  ElementType typeNumbered(Expr number, std::optional<ElementType> otherwise);
  Expr stride(Tensor &tensor, Expr axis);
  Expr data(uint32_t index, int64_t elementBytes);
  Expr add(Tensor tensor, const Node &source);
  Expr unknown();

  // In Views.cpp.
  Expr make(const Node &node, llvm::ArrayRef<Expr> given);
  Expr reshape(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given);
  Expr rearrange(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given);
  bool rearrange(TensorOp op, llvm::ArrayRef<Expr> given, std::vector<Axis> &axes, Expr &start);
  std::pair<uint32_t, Expr> baseOf(uint32_t index);

  Shapes shapes;
  std::deque<Tensor> tensors;
  llvm::DenseMap<ObjectId, uint32_t> indices;
  std::vector<ElementType> openTypes;
};

} // namespace indexlint::evaluate
