#include "checks/evaluate/tensors/Tensors.h"

#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::evaluate {
namespace {

constexpr Int kFloatType = 6;
constexpr Interval kTypeNumbers{0, 127};
constexpr Interval kElementSizes{1, 16};

/// By c10::ScalarType.
std::optional<Int> bytesOfType(Int number) {
  constexpr std::array kBytes{1, 1, 2, 4, 8, 2, 4, 8, 4, 8, 16, 1, 1, 1, 4,
                              2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1,  1, 2, 4, 8};
  return 0 <= number && number < kBytes.size() ? std::optional<Int>(kBytes[number]) : std::nullopt;
}

} // namespace

uint32_t Tensors::tensorAt(ObjectId object, llvm::StringRef name) {
  const auto [entry, isNew] = indices.try_emplace(object, tensors.size());
  if (!isNew)
    return entry->second;
  const Region &origin = memory[object].initial->regions[0];
  Shape &shape = shapes.open(name.empty() ? "tensor" : name,
                             origin.filling == Filling::Parameter ? SymbolKind::Parameter
                                                                  : SymbolKind::External,
                             origin.loopDepth);
  openTypes.push_back({shapes.attribute(shape, "scalar_type()", kInt64, kTypeNumbers),
                       shapes.attribute(shape, "element_size()", kInt64, kElementSizes)});
  tensors.push_back({.shape = &shape,
                     .type = openTypes.back(),
                     .device = shapes.attribute(shape, "device()", kInt64, {0, 1}),
                     .isContiguous = shapes.attribute(shape, "is_contiguous()", kBool, {}),
                     .name = shape.name,
                     .isGiven = true});
  return entry->second;
}

Expr Tensors::add(Tensor tensor, const Node &source) {
  tensor.origin = source.range;
  tensor.path = state.path;
  Object held;
  held.isPreexisting = true;
  const ObjectId object = memory.add(held, Filling::Opaque);
  indices[object] = tensors.size();
  tensors.push_back(std::move(tensor));
  return memory.addressOf(object);
}

Expr Tensors::unknown() { return memory.unknownPointer(Filling::External); }

Tensors::ElementType Tensors::typeNumbered(Expr number, std::optional<ElementType> otherwise) {
  if (number.isConstant(kNoTensorOption)) {
    if (otherwise)
      return *otherwise;
    number = pool.constant(kFloatType);
  }
  for (const ElementType &known : openTypes)
    if (known.number == number.core())
      return known;
  const std::optional<Int> bytes = number.isConstant() ? bytesOfType(number.value()) : std::nullopt;
  if (bytes)
    return {pool.constant(number.value(), kInt64), pool.constant(*bytes, kInt64)};
  return openTypes.emplace_back(
      values.unknown(SymbolKind::External, kInt64, "scalar_type()", {}, kTypeNumbers),
      values.unknown(SymbolKind::External, kInt64, "element_size()", {}, kElementSizes));
}

Expr Tensors::stride(Tensor &tensor, Expr axis) {
  Shape &shape = *tensor.shape;
  if (!axis.isConstant())
    return values.unknown(SymbolKind::External, kInt64, pool.keep(shape.name + ".stride(...)"));
  const Int position = axis.value() + (axis.value() < 0 && shape.sizes ? shape.rank.value() : 0);
  const auto [entry, isNew] = tensor.strides.try_emplace(position);
  if (isNew)
    entry->second = tensor.isStrided ? values.opaque(kInt64)
                                     : shapes.attribute(shape, "stride(" + toString(position) + ")",
                                                        kInt64, {0, INT32_MAX});
  if (entry->second.isConstant())
    return entry->second;
  const std::optional<Expr> packed = shapes.countAfter(shape, position);
  return packed ? pool.select(tensor.isContiguous, *packed, entry->second) : entry->second;
}

Expr Tensors::data(uint32_t index, int64_t elementBytes) {
  Tensor &tensor = tensors[index];
  const bool isOverruled =
      elementBytes == 0 || (elementBytes < 0 && tensor.type.bytes.isConstant());
  const Expr unit = isOverruled ? tensor.type.bytes : pool.constant(std::abs(elementBytes));
  const auto [entry, isNew] = tensor.storage.try_emplace(unit.isConstant() ? unit.value() : 0);
  if (const auto &base = tensor.base; isNew && base) {
    const Expr whole = data(base->first, elementBytes);
    entry->second = base->second.isConstant(0) ? whole : pool.moved(whole, base->second * unit);
    if (const std::optional<Expr> span =
            tensor.isPart && !tensor.isGiven ? spanOf(tensor) : std::nullopt)
      entry->second = subobjects.slice(entry->second, *span * unit, tensor.origin);
  } else if (isNew) {
    Object storage;
    storage.name = tensor.name;
    storage.isHostOnly = tensor.device.isConstant(0);
    storage.space = storage.isHostOnly ? MemorySpace::Host : MemorySpace::Global;
    storage.bytes = tensor.shape->count * unit;
    storage.elementBytes = unit.isConstant() ? static_cast<int64_t>(unit.value()) : kUntyped;
    storage.origin = tensor.origin;
    storage.path = tensor.path;
    storage.isPreexisting = true;
    storage.tensor = index;
    if (tensor.isGiven)
      storage.isNull = shapes.attribute(*tensor.shape, "data_ptr() == nullptr", kBool, {});
    entry->second = memory.addressOf(memory.add(storage, Filling::Opaque));
  }
  return entry->second;
}

Expr Tensors::apply(const Node &node, Expr handle, uint32_t index, llvm::ArrayRef<Expr> given) {
  Tensor &tensor = tensors[index];
  Shape &shape = *tensor.shape;
  if (tensor.name.empty())
    tensor.name = node.text;
  switch (static_cast<TensorOp>(node.detail)) {
  case TensorOp::Rank:
    return shape.rank;
  case TensorOp::Count:
    return shape.count;
  case TensorOp::Size:
    return shapes.size(shape, given[0]);
  case TensorOp::Stride:
    return stride(tensor, given[0]);
  case TensorOp::Type:
    return tensor.type.number;
  case TensorOp::ElementBytes:
    return tensor.type.bytes;
  case TensorOp::Device:
    return tensor.device;
  case TensorOp::IsContiguous:
    return isContiguous(tensor, given[0]);
  case TensorOp::Data:
    return data(index, node.value);
  case TensorOp::Sizes:
    return shapes.listOf(shape);
  case TensorOp::Like:
    return like(node, index, given);
  case TensorOp::To:
    return convert(node, handle, index, given);
  case TensorOp::Contiguous:
    return contiguous(node, handle, index, given[0]);
  case TensorOp::View:
  case TensorOp::Reshape:
    return reshape(node, index, shapes.fromList(given[0], given[1]));
  case TensorOp::Flatten:
    return flatten(node, handle, index, given);
  default:
    return rearrange(node, index, given);
  }
}

Expr Tensors::apply(const Node &node, Expr handle, llvm::ArrayRef<Expr> given) {
  constexpr size_t kMostAlternatives = 8;
  if (handle.is(ExprKind::Select) && pointeesOf(handle).size() <= kMostAlternatives)
    return pool.select(handle.operand(0), apply(node, handle.operand(1), given),
                       apply(node, handle.operand(2), given));
  if (static_cast<TensorOp>(node.detail) == TensorOp::Retire) {
    for (const ObjectId object : pointeesOf(handle))
      if (indices.erase(object))
        memory[object].initial = memory[unknown().index()].initial;
    return machine.nothing;
  }
  if (!handle.is(ExprKind::Address))
    handle = unknown();
  return apply(node, handle, tensorAt(handle.index(), node.text), given);
}

Expr Tensors::evaluate(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  if (!state.isLive)
    return machine.unknownOf(node.type);
  switch (static_cast<TensorOp>(node.detail)) {
  case TensorOp::ListEntry:
    if (Shape *owner = shapes.ownerOf(given[0]))
      return shapes.size(*owner, given[1]);
    return given[0].is(ExprKind::Address)
               ? memory.read(state.store, given[0].index(),
                             given[0].operand(0) + given[1] * kInt64.bytes(), kInt64, node.text)
               : values.opaque(kInt64);
  case TensorOp::SameLists: {
    Shape *first = shapes.fromList(given[0], given[1]);
    Shape *second = shapes.fromList(given[2], given[3]);
    return first != nullptr && second != nullptr ? shapes.areEqual(*first, *second)
                                                 : values.opaque(kBool);
  }
  case TensorOp::Make:
    return make(node, given);
  default:
    return apply(node, given[0], llvm::ArrayRef(given).drop_front());
  }
}

std::optional<Rewriter> Tensors::settle(llvm::ArrayRef<Expr> facts) {
  if (shapes.isEmpty())
    return std::nullopt;
  Shapes::Replacements known;
  // Types that are checked to be the same get the number that any of them is checked for.
  std::vector<Expr> conditions = conjunctsOf(facts);
  for (bool isGrowing = true; std::exchange(isGrowing, false);)
    for (const auto &[number, bytes] : openTypes) {
      std::optional<Int> pinned =
          known.contains(number) ? std::nullopt : pinnedValue(conditions, number);
      for (const Expr fact : conditions)
        for (const unsigned side : {0U, 1U})
          if (fact.is(Operator::Equal) && fact.operand(side).core() == number &&
              !known.contains(number))
            if (const auto other = known.find(fact.operand(1 - side).core()); other != known.end())
              pinned = other->second.value();
      if (!pinned)
        continue;
      isGrowing = true;
      known[number] = pool.constant(*pinned, kInt64);
      if (const std::optional<Int> size = bytesOfType(*pinned))
        known[bytes] = pool.constant(*size, kInt64);
    }
  for (const Tensor &tensor : tensors)
    if (tensor.isContiguous.is(ExprKind::Symbol) &&
        pinnedValue(conditions, tensor.isContiguous) == 1)
      known[tensor.isContiguous] = pool.boolean(true);
  shapes.settle(conditions, known);
  return Rewriter([this, known = std::move(known)](Expr node) -> std::optional<Expr> {
    if (const auto found = known.find(node); found != known.end())
      return machine.settled(found->second);
    return node.is(ExprKind::Symbol) || !node.has(Traits::contractual()) ? std::optional(node)
                                                                         : std::nullopt;
  });
}

void Tensors::describe(uint32_t tensor, Buffer &buffer) {
  buffer.isGiven = tensors[tensor].isGiven;
  shapes.describe(*tensors[tensor].shape, buffer);
}

} // namespace indexlint::evaluate
