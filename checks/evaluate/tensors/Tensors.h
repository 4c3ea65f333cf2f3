#pragma once

#include "checks/evaluate/memory/Subobjects.h"
#include "checks/evaluate/tensors/Shape.h"
#include "checks/evaluate/tensors/Strides.h"

namespace indexlint::evaluate {

/// Evaluates `Op::Tensor`. A tensor never changes, so what is known of it lies outside the store.
class Tensors : MachinePart {
public:
  Tensors(Machine &machine, Subobjects &subobjects)
      : MachinePart(machine), subobjects(subobjects), shapes(machine) {}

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
    Expr device;
    Expr isContiguous;
    llvm::StringRef name = {};
    SourceRange origin = {};
    bool isGiven = false;
    /// Whether the code in sight may have put its axes out of order, or left gaps.
    bool isStrided = false;
    /// Whether it is a view that leaves out some of its storage.
    bool isPart = false;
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
  Expr apply(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given);
  uint32_t tensorAt(ObjectId object, llvm::StringRef name);
  ElementType typeNumbered(Expr number, std::optional<ElementType> otherwise);
  Expr stride(Tensor &tensor, Expr axis);
  Expr data(uint32_t index, int64_t elementBytes);
  Expr add(Tensor tensor, const Node &source);
  Expr unknown();

  // In Layouts.cpp.
  bool isKnownContiguous(const Tensor &tensor) const;
  Expr isContiguous(Tensor &tensor, Expr format);
  /// Nothing unless the rank is known.
  std::optional<std::vector<Axis>> axesOf(Tensor &tensor);
  /// The sizes and the strides, if all are positive numbers; a stride may be 0.
  std::optional<std::pair<Numbers, Numbers>> numbersOf(Tensor &tensor);
  void setStrides(Tensor &tensor, llvm::ArrayRef<Expr> strides);
  void setStrides(Tensor &tensor, const Numbers &strides);
  void forgetStrides(Tensor &tensor);
  void layOut(Tensor &tensor, Expr format);
  /// The elements from its first to its last.
  std::optional<Expr> spanOf(Tensor &tensor);

  // In Copies.cpp.
  Expr make(const Node &node, llvm::ArrayRef<Expr> given);
  Expr like(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given);
  Expr convert(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given);
  Expr contiguous(const Node &node, Expr handle, uint32_t index, Expr format);

  // In Views.cpp.
  /// A tensor of the source's kind, without a layout.
  static Tensor derived(const Tensor &source, Shape &shape);
  Expr reshape(const Node &node, uint32_t index, Shape *shape);
  Expr flatten(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given);
  bool expand(llvm::ArrayRef<Expr> sizes, std::vector<Axis> &axes);
  Expr rearrange(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given);
  bool rearrange(TensorOp op, llvm::ArrayRef<Expr> given, std::vector<Axis> &axes, Expr &start);
  std::pair<uint32_t, Expr> baseOf(uint32_t index);

  Subobjects &subobjects;
  Shapes shapes;
  std::deque<Tensor> tensors;
  llvm::DenseMap<ObjectId, uint32_t> indices;
  std::vector<ElementType> openTypes;
};

} // namespace indexlint::evaluate
