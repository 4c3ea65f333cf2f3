#include "checks/evaluate/tensors/Tensors.h"

#include "llvm/ADT/Sequence.h"

namespace indexlint::evaluate {
namespace {

/// Nothing if it is not known.
std::optional<MemoryFormat> formatOf(Expr number) {
  if (number.isConstant(kNoTensorOption) ||
      number.isConstant(static_cast<Int>(MemoryFormat::Preserve)))
    return MemoryFormat::Contiguous;
  return number.isConstant() ? std::optional(static_cast<MemoryFormat>(number.value()))
                             : std::nullopt;
}

std::vector<Expr> packedStrides(llvm::ArrayRef<Expr> sizes, llvm::ArrayRef<size_t> order,
                                ExprPool &pool) {
  std::vector<Expr> strides(sizes.size());
  Expr covered = pool.constant(1, kInt64);
  for (const size_t axis : order)
    strides[axis] = std::exchange(covered, product(sizes[axis], covered));
  return strides;
}

} // namespace

bool Tensors::isKnownContiguous(const Tensor &tensor) const {
  return pinnedValue(state.path, tensor.isContiguous) == 1;
}

Expr Tensors::isContiguous(Tensor &tensor, Expr format) {
  const std::optional<MemoryFormat> wanted = formatOf(format);
  if (wanted == MemoryFormat::Contiguous)
    return tensor.isContiguous;
  const std::optional<std::vector<Expr>> sizes = shapes.sizesOf(*tensor.shape);
  if (!wanted || !sizes || tensor.isGiven)
    return values.opaque(kBool);
  const auto order = axisOrder(sizes->size(), *wanted);
  Expr isPacked = pool.boolean(order.has_value());
  if (order)
    for (const auto [axis, packed] : llvm::enumerate(packedStrides(*sizes, *order, pool)))
      isPacked = isPacked &&
                 (equal((*sizes)[axis], 1) || equal(stride(tensor, pool.constant(axis)), packed));
  return isPacked;
}

std::optional<std::vector<Tensors::Axis>> Tensors::axesOf(Tensor &tensor) {
  const std::optional<std::vector<Expr>> sizes = shapes.sizesOf(*tensor.shape);
  if (!sizes)
    return std::nullopt;
  std::vector<Axis> axes;
  for (const auto [axis, size] : llvm::enumerate(*sizes))
    axes.emplace_back(size, stride(tensor, pool.constant(axis)));
  return axes;
}

std::optional<std::pair<Numbers, Numbers>> Tensors::numbersOf(Tensor &tensor) {
  const auto axes = tensor.shape->count.isConstant() && tensor.shape->count.value() > 0
                        ? axesOf(tensor)
                        : std::nullopt;
  if (!axes)
    return std::nullopt;
  std::pair<Numbers, Numbers> numbers;
  for (const auto &[size, step] : *axes) {
    if (!size.isConstant() || !step.isConstant())
      return std::nullopt;
    numbers.first.push_back(static_cast<int64_t>(size.value()));
    numbers.second.push_back(static_cast<int64_t>(step.value()));
  }
  return numbers;
}

void Tensors::setStrides(Tensor &tensor, llvm::ArrayRef<Expr> strides) {
  tensor.isContiguous = pool.boolean(true);
  for (const auto [axis, step] : llvm::enumerate(strides)) {
    tensor.strides[axis] = step;
    tensor.isContiguous =
        tensor.isContiguous && (equal(shapes.size(*tensor.shape, pool.constant(axis)), 1) ||
                                equal(step, shapes.countAfter(*tensor.shape, axis).value_or(step)));
  }
  tensor.isStrided = !tensor.isContiguous.isTrue();
}

void Tensors::setStrides(Tensor &tensor, const Numbers &strides) {
  std::vector<Expr> constants;
  for (const int64_t step : strides)
    constants.push_back(pool.constant(step, kInt64));
  setStrides(tensor, constants);
}

void Tensors::forgetStrides(Tensor &tensor) {
  tensor.isStrided = true;
  tensor.isContiguous = values.opaque(kBool);
}

void Tensors::layOut(Tensor &tensor, Expr format) {
  const std::optional<MemoryFormat> wanted = formatOf(format);
  tensor.isContiguous = pool.boolean(true);
  if (wanted == MemoryFormat::Contiguous)
    return;
  const std::optional<std::vector<Expr>> sizes = shapes.sizesOf(*tensor.shape);
  if (const auto order = wanted && sizes ? axisOrder(sizes->size(), *wanted) : std::nullopt;
      order && sizes)
    setStrides(tensor, packedStrides(*sizes, *order, pool));
  else
    forgetStrides(tensor);
}

std::optional<Expr> Tensors::spanOf(Tensor &tensor) {
  if (tensor.isContiguous.isTrue())
    return tensor.shape->count;
  const std::optional<std::vector<Axis>> axes = axesOf(tensor);
  if (!axes)
    return std::nullopt;
  Expr span = pool.constant(1);
  for (const auto &[size, step] : *axes)
    span = span + (size - 1) * step;
  return span.has(SymbolKind::Opaque) ? std::nullopt : std::optional(span);
}

} // namespace indexlint::evaluate
