#include "checks/evaluate/tensors/Tensors.h"

namespace indexlint::evaluate {

Expr Tensors::make(const Node &node, llvm::ArrayRef<Expr> given) {
  Shape *shape = shapes.fromList(given[0], given[1]);
  if (shape == nullptr)
    return unknown();
  // PyTorch throws for a negative size.
  for (const Expr size : shape->sizes.value_or(std::vector<Expr>()))
    if (size.range().lo < 0 && !size.has(SymbolKind::Opaque))
      state.assume(size >= 0);
  return add({shape, typeNumbered(given[2], std::nullopt), pool.boolean(true)}, node);
}

std::pair<uint32_t, Expr> Tensors::baseOf(uint32_t index) {
  return tensors[index].base.value_or(std::pair(index, pool.constant(0)));
}

Expr Tensors::reshape(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given) {
  const Tensor &source = tensors[index];
  Shape *shape = shapes.fromList(given[0], given[1]);
  if (shape == nullptr)
    return unknown();
  if (shape->sizes) {
    std::vector<Expr> sizes = *shape->sizes;
    const auto inferred = llvm::find_if(sizes, [](Expr size) { return size.isConstant(-1); });
    if (inferred != sizes.end()) {
      *inferred = pool.constant(1, kInt64);
      const Expr others = shapes.listed(sizes).count;
      *inferred = others.isConstant(1)
                      ? source.shape->count
                      : pool.binary(Operator::Divide, kInt64, source.shape->count, others);
      shape = &shapes.listed(sizes);
    }
  }
  // Its own extent is what indices are held against, so it is given a storage of its own.
  return add({.shape = shape,
              .type = source.type,
              .isContiguous = source.isContiguous,
              .isGiven = source.isGiven,
              .base = shape->count == source.shape->count && !source.base
                          ? std::optional(baseOf(index))
                          : std::nullopt},
             node);
}

bool Tensors::rearrange(TensorOp op, llvm::ArrayRef<Expr> given, std::vector<Axis> &axes,
                        Expr &start) {
  const auto positionOf = [](Expr axis, size_t rank) -> std::optional<size_t> {
    const Int position = axis.value() < 0 ? axis.value() + rank : axis.value();
    return axis.isConstant() && 0 <= position && position < rank ? std::optional<size_t>(position)
                                                                 : std::nullopt;
  };
  const Axis single{pool.constant(1, kInt64), pool.constant(1, kInt64)};
  if (op == TensorOp::Expand || op == TensorOp::Permute) {
    const Shape *list = shapes.fromList(given[0], given[1]);
    if (list == nullptr || !list->sizes || list->sizes->size() < axes.size())
      return false;
    axes.insert(axes.begin(), list->sizes->size() - axes.size(), single);
    const std::vector<Axis> before = axes;
    for (auto [axis, entry] : llvm::zip(axes, *list->sizes)) {
      if (const auto from = positionOf(entry, before.size()); op == TensorOp::Permute) {
        if (!from)
          return false;
        axis = before[*from];
      } else if (!entry.isConstant(-1)) {
        axis = {entry,
                pool.select(equal(axis.first, entry), axis.second, pool.constant(0, kInt64))};
      }
    }
    return true;
  }
  const auto position = positionOf(given[0], axes.size() + (op == TensorOp::Unsqueeze ? 1 : 0));
  if (!position)
    return false;
  const auto axis = axes.begin() + static_cast<ptrdiff_t>(*position);
  if (op == TensorOp::Unsqueeze) {
    axes.insert(axis, single);
  } else if (op == TensorOp::Transpose) {
    const auto other = positionOf(given[1], axes.size());
    if (!other)
      return false;
    std::swap(*axis, axes[*other]);
  } else {
    start = start + pool.select(given[1] < 0, given[1] + axis->first, given[1]) * axis->second;
    if (op == TensorOp::Select)
      axes.erase(axis);
    else
      axis->first = given[2];
  }
  return true;
}

Expr Tensors::rearrange(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given) {
  Tensor &source = tensors[index];
  const auto op = static_cast<TensorOp>(node.detail);
  // A permutation says how many axes there are.
  if (op == TensorOp::Permute)
    state.assume(equal(source.shape->rank, given[1]));
  const std::optional<std::vector<Expr>> before = shapes.sizesOf(*source.shape);
  if (!before)
    return unknown();
  std::vector<Axis> axes;
  for (const auto [axis, size] : llvm::enumerate(*before))
    axes.emplace_back(size, stride(source, pool.constant(axis)));
  auto [owner, start] = baseOf(index);
  if (!rearrange(op, given, axes, start))
    return unknown();
  const auto sizes = llvm::make_first_range(axes);
  Tensor view{.shape = &shapes.listed({sizes.begin(), sizes.end()}),
              .type = source.type,
              .isContiguous = pool.boolean(true),
              .isGiven = source.isGiven,
              .base = std::pair(owner, start)};
  Expr isPacked = pool.boolean(true);
  for (const auto [position, axis] : llvm::enumerate(axes)) {
    view.strides[position] = axis.second;
    isPacked = isPacked &&
               (equal(axis.first, 1) ||
                equal(axis.second, shapes.countAfter(*view.shape, position).value_or(axis.second)));
  }
  const bool keepsOrder =
      op == TensorOp::Unsqueeze ||
      ((op == TensorOp::Narrow || op == TensorOp::Select) && given[0].isConstant(0));
  view.isContiguous = keepsOrder && source.isContiguous.isTrue() ? source.isContiguous : isPacked;
  return add(std::move(view), node);
}

} // namespace indexlint::evaluate
