#include "checks/evaluate/tensors/Tensors.h"

namespace indexlint::evaluate {
namespace {

std::optional<size_t> positionOf(Expr axis, size_t rank) {
  if (!axis.isConstant())
    return std::nullopt;
  const Int position = axis.value() < 0 ? axis.value() + rank : axis.value();
  return 0 <= position && position < rank ? std::optional<size_t>(position) : std::nullopt;
}

} // namespace

Tensors::Tensor Tensors::derived(const Tensor &source, Shape &shape) {
  return {.shape = &shape,
          .type = source.type,
          .device = source.device,
          .isContiguous = source.isContiguous,
          .isGiven = source.isGiven};
}

std::pair<uint32_t, Expr> Tensors::baseOf(uint32_t index) {
  return tensors[index].base.value_or(std::pair(index, pool.constant(0)));
}

Expr Tensors::reshape(const Node &node, uint32_t index, Shape *shape) {
  Tensor &source = tensors[index];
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
  Tensor view = derived(source, *shape);
  view.base = baseOf(index);
  view.isPart = source.isPart;
  const auto numbers = numbersOf(source);
  Numbers sizes;
  for (const Expr size : shape->sizes.value_or(std::vector<Expr>()))
    if (size.isConstant())
      sizes.push_back(static_cast<int64_t>(size.value()));
  if (numbers && shape->rank.isConstant(sizes.size())) {
    if (const auto strides = stridesOfView(numbers->first, numbers->second, sizes)) {
      setStrides(view, *strides);
    } else {
      view.base = std::nullopt;
      view.isContiguous = pool.boolean(true);
    }
  } else if (!source.isStrided || isKnownContiguous(source)) {
    // Its own extent is what indices are held against, so it is given a storage of its own.
    if (shape->count != source.shape->count || source.base)
      view.base = std::nullopt;
  } else if (static_cast<TensorOp>(node.detail) == TensorOp::View) {
    forgetStrides(view);
  } else {
    Tensor copy = derived(source, *shape);
    copy.isContiguous = pool.boolean(true);
    forgetStrides(view);
    return pool.select(values.opaque(kBool), add(std::move(view), node),
                       add(std::move(copy), node));
  }
  return add(std::move(view), node);
}

Expr Tensors::flatten(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given) {
  Shape &shape = *tensors[index].shape;
  if (given[0].isConstant(0) && given[1].isConstant(-1) && !shape.rank.isConstant(1))
    return reshape(node, index, &shapes.listed({shape.count}));
  std::vector<Expr> sizes = shapes.sizesOf(shape).value_or(std::vector<Expr>());
  const std::optional<size_t> first = positionOf(given[0], sizes.size());
  const std::optional<size_t> last = positionOf(given[1], sizes.size());
  if (!first || !last)
    return unknown();
  if (*first >= *last)
    return handle;
  for (size_t axis = *last; axis > *first; --axis) {
    sizes[axis - 1] = product(sizes[axis - 1], sizes[axis]);
    sizes.erase(sizes.begin() + static_cast<ptrdiff_t>(axis));
  }
  return reshape(node, index, &shapes.listed(sizes));
}

bool Tensors::expand(llvm::ArrayRef<Expr> sizes, std::vector<Axis> &axes) {
  if (sizes.size() < axes.size())
    return false;
  const Expr none = pool.constant(0, kInt64);
  const size_t added = sizes.size() - axes.size();
  axes.insert(axes.begin(), added, {pool.constant(1, kInt64), none});
  for (size_t at = axes.size(); at-- > 0;) {
    auto &[size, step] = axes[at];
    if (at < added && at + 1 < axes.size())
      step = product(axes[at + 1].first, axes[at + 1].second);
    if (!sizes[at].isConstant(-1)) {
      step = pool.select(equal(size, sizes[at]), step, none);
      size = sizes[at];
    }
  }
  return true;
}

bool Tensors::rearrange(TensorOp op, llvm::ArrayRef<Expr> given, std::vector<Axis> &axes,
                        Expr &start) {
  if (op == TensorOp::Expand || op == TensorOp::Permute) {
    const Shape *list = shapes.fromList(given[0], given[1]);
    if (list == nullptr || !list->sizes)
      return false;
    if (op == TensorOp::Expand)
      return expand(*list->sizes, axes);
    const std::vector<Axis> before = std::exchange(axes, {});
    for (const Expr entry : *list->sizes)
      if (const std::optional<size_t> from = positionOf(entry, before.size()))
        axes.push_back(before[*from]);
    return axes.size() == before.size();
  }
  const auto isLonger = [](const Axis &axis) { return !axis.first.range().contains(1); };
  if (given.empty()) {
    llvm::erase_if(axes, [](const Axis &axis) { return axis.first.isConstant(1); });
    return llvm::all_of(axes, isLonger);
  }
  const auto position = positionOf(given[0], axes.size() + (op == TensorOp::Unsqueeze ? 1 : 0));
  if (!position)
    return false;
  const auto axis = axes.begin() + static_cast<ptrdiff_t>(*position);
  const Expr one = pool.constant(1, kInt64);
  if (op == TensorOp::Unsqueeze) {
    axes.insert(axis, {one, axis == axes.end() ? one : product(axis->first, axis->second)});
  } else if (op == TensorOp::Squeeze) {
    if (!axis->first.isConstant(1))
      return isLonger(*axis);
    axes.erase(axis);
  } else if (op == TensorOp::Transpose || op == TensorOp::MoveAxis) {
    const auto other = positionOf(given[1], axes.size());
    if (!other)
      return false;
    const Axis moved = *axis;
    if (op == TensorOp::MoveAxis) {
      axes.erase(axis);
      axes.insert(axes.begin() + static_cast<ptrdiff_t>(*other), moved);
    } else {
      *axis = std::exchange(axes[*other], moved);
    }
  } else {
    start = start + pool.select(given[1] < 0, given[1] + axis->first, given[1]) * axis->second;
    if (op == TensorOp::Select)
      axes.erase(axis);
    else
      *axis = {given[2], product(axis->second, given[3])};
  }
  return true;
}

Expr Tensors::rearrange(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given) {
  Tensor &source = tensors[index];
  const auto op = static_cast<TensorOp>(node.detail);
  // A permutation says how many axes there are.
  if (op == TensorOp::Permute)
    state.assume(equal(source.shape->rank, given[1]));
  std::optional<std::vector<Axis>> axes = axesOf(source);
  auto [owner, start] = baseOf(index);
  if (!axes || !rearrange(op, given, *axes, start))
    return unknown();
  const auto sizes = llvm::make_first_range(*axes);
  Tensor view = derived(source, shapes.listed({sizes.begin(), sizes.end()}));
  view.base = {owner, start};
  const bool cuts = op == TensorOp::Narrow || op == TensorOp::Select;
  view.isPart = source.isPart || cuts;
  setStrides(view, llvm::to_vector_of<Expr>(llvm::make_second_range(*axes)));
  const bool keepsOrder =
      op == TensorOp::Unsqueeze || op == TensorOp::Squeeze ||
      (cuts && given[0].isConstant(0) && (op == TensorOp::Select || given[3].isConstant(1)));
  if (keepsOrder && !source.isStrided) {
    view.isContiguous = source.isContiguous || view.isContiguous;
    view.isStrided = false;
  }
  return add(std::move(view), node);
}

} // namespace indexlint::evaluate
