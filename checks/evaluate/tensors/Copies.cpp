#include "checks/evaluate/tensors/Tensors.h"

namespace indexlint::evaluate {
namespace {

bool preserves(Expr format) {
  return format.isConstant(kNoTensorOption) ||
         format.isConstant(static_cast<Int>(MemoryFormat::Preserve));
}

} // namespace

Expr Tensors::make(const Node &node, llvm::ArrayRef<Expr> given) {
  Shape *shape = shapes.fromList(given[0], given[1]);
  if (shape == nullptr)
    return unknown();
  // PyTorch throws for a negative size.
  for (const Expr size : shape->sizes.value_or(std::vector<Expr>()))
    if (size.range().lo < 0 && !size.has(SymbolKind::Opaque))
      state.assume(size >= 0);
  Tensor made{shape,
              typeNumbered(given[2], std::nullopt),
              given[3].isConstant(kNoTensorOption) ? pool.constant(0, kInt64) : given[3],
              {}};
  layOut(made, given[4]);
  return add(std::move(made), node);
}

Expr Tensors::like(const Node &node, uint32_t index, llvm::ArrayRef<Expr> given) {
  Tensor &source = tensors[index];
  Tensor copy{source.shape, typeNumbered(given[0], source.type),
              given[1].isConstant(kNoTensorOption) ? source.device : given[1], source.isContiguous};
  if (!preserves(given[2]))
    layOut(copy, given[2]);
  else if (const auto numbers = numbersOf(source))
    setStrides(copy, stridesOfCopy(numbers->first, numbers->second));
  else if (source.isStrided)
    forgetStrides(copy);
  return add(std::move(copy), node);
}

Expr Tensors::convert(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given) {
  const Tensor &source = tensors[index];
  const auto keeps = [&](Expr asked, Expr own) -> std::optional<bool> {
    if (asked.isConstant(kNoTensorOption) || asked.core() == own.core())
      return true;
    return asked.isConstant() && own.isConstant() ? std::optional(asked.value() == own.value())
                                                  : std::nullopt;
  };
  const std::optional<bool> keepsType = keeps(given[0], source.type.number);
  const std::optional<bool> keepsDevice = keeps(given[1], source.device);
  if (keepsType == true && keepsDevice == true && preserves(given[2]) && node.value == 0)
    return handle;
  llvm::SmallVector<Expr> asked(given);
  // It may be pinned already, or be asked to arrive so.
  if (asked[1].isConstant(0) && (node.value != 0 || source.device.has(SymbolKind::Opaque)))
    asked[1] = values.opaque(kInt64);
  const Expr copy = like(node, index, asked);
  // Without gaps, the tensor itself has the same bounds as its copy.
  return keepsType == false || keepsDevice == false || !source.isStrided
             ? copy
             : pool.select(values.opaque(kBool), handle, copy);
}

Expr Tensors::contiguous(const Node &node, Expr handle, uint32_t index, Expr format) {
  Tensor &source = tensors[index];
  const Expr isAlready = isContiguous(source, format);
  if (isAlready.isTrue())
    return handle;
  Tensor result = derived(source, *source.shape);
  layOut(result, format);
  // One from out of sight is taken to be so already.
  if (!source.isStrided && !result.isStrided) {
    result.base = baseOf(index);
    result.isPart = source.isPart;
  }
  return add(std::move(result), node);
}

} // namespace indexlint::evaluate
