#include "checks/lower/library/Row.h"
#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

// An accessor begins with its data. A packed one has its sizes and then its strides beside that,
// and any other has pointers to them.
struct Accessor {
  clang::QualType element;
  ScalarType index;
  int64_t rank = 0;
  bool isPacked = false;

  /// Its template's arguments end with the element, the rank, the pointer's traits and the index.
  static std::optional<Accessor> of(const UnitLowering &unit, clang::QualType type) {
    size_t count = 0;
    while (templateArgumentOf(type, count) != nullptr)
      ++count;
    const std::optional<int64_t> rank =
        count >= 4 ? numberArgumentOf(type, count - 3) : std::nullopt;
    if (!rank || !classNameOf(type).contains("TensorAccessor") ||
        !unit.sizeOf(typeArgumentOf(type, count - 4)))
      return std::nullopt;
    return Accessor{typeArgumentOf(type, count - 4),
                    unit.scalarType(typeArgumentOf(type, count - 1)), *rank,
                    classNameOf(type).contains("Packed")};
  }

  NodeId list(NodeBuilder &nodes, NodeId object, bool isStrides) const {
    if (isPacked)
      return nodes.field(object, kPointer.bytes() + (isStrides ? rank * index.bytes() : 0));
    return nodes.load(kPointer,
                      nodes.field(object, uint64_t{kPointer.bytes()} * (isStrides ? 2 : 1)));
  }
};

Meaning pack(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  TensorCall tensor(call);
  const std::optional<Accessor> accessor = Accessor::of(call.unit, call.site.expression->getType());
  if (!accessor || !accessor->isPacked || !call.site.destination)
    return std::nullopt;
  const NodeId rank = tensor.apply(TensorOp::Rank);
  call.steps.push_back(
      nodes.assume(nodes.binary(Operator::Equal, rank, nodes.constant(accessor->rank))));
  for (int64_t axis = 0; axis < accessor->rank; ++axis)
    for (const TensorOp op : {TensorOp::Size, TensorOp::Stride})
      call.steps.push_back(nodes.store(
          nodes.field(accessor->list(nodes, *call.site.destination, op == TensorOp::Stride),
                      axis * accessor->index.bytes()),
          nodes.cast(accessor->index, tensor.apply(op, {nodes.constant(axis)}))));
  return call.yield(tensor.apply(
      TensorOp::Data, {}, static_cast<int64_t>(call.unit.sizeOf(accessor->element).value_or(0))));
}

template <bool IsStride> Meaning entry(LibraryCall &call) {
  const std::optional<Accessor> accessor = Accessor::of(call.unit, call.objectType());
  if (!accessor)
    return std::nullopt;
  const NodeId list = accessor->list(call.nodes, call.object(), IsStride);
  return call.nodes.load(accessor->index,
                         call.nodes.offset(list, call.argument(0), accessor->index.bytes()));
}

Meaning subscript(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Accessor> accessor = Accessor::of(call.unit, call.objectType());
  if (!accessor)
    return std::nullopt;
  const NodeId object = call.object();
  const NodeId index = call.argument(0);
  const NodeId sizes = accessor->list(nodes, object, false);
  const NodeId strides = accessor->list(nodes, object, true);
  const NodeId distance = nodes.binary(Operator::Multiply, nodes.cast(kInt64, index),
                                       nodes.load(accessor->index, strides));
  Spelled source = call.lowering.spell(*call.site.object);
  const auto axis = static_cast<int64_t>(llvm::StringRef(source.text).count(']'));
  source.text = llvm::StringRef(source.text).split('[').first.str();
  const NodeId element = nodes.detailed(
      SubobjectKind::Axis,
      nodes.make(
          Op::Subobject, kPointer,
          {nodes.offset(call.pointerIn(object), distance,
                        static_cast<int64_t>(call.unit.sizeOf(accessor->element).value_or(1))),
           index, nodes.load(accessor->index, sizes)},
          axis, source));
  if (!call.site.destination)
    return element;
  const NodeId inner = *call.site.destination;
  return nodes.sequence({nodes.store(inner, element),
                         nodes.store(nodes.field(inner, kPointer.bytes()),
                                     nodes.field(sizes, accessor->index.bytes())),
                         nodes.store(nodes.field(inner, uint64_t{2} * kPointer.bytes()),
                                     nodes.field(strides, accessor->index.bytes()))});
}

/// `TensorInfo` lists as many axes as the tensor has, which is seldom known.
Meaning tensorInfo(LibraryCall &call) {
  TensorCall tensor(call);
  const clang::QualType type = call.site.expression->getType();
  if (!tensor.hasSubject() || !call.site.destination)
    return std::nullopt;
  const auto data = call.lowering.member(*call.site.destination, type, "data");
  const auto rank = call.lowering.member(*call.site.destination, type, "dims");
  if (!data || !rank)
    return std::nullopt;
  NodeBuilder &nodes = call.nodes;
  const auto bytes = static_cast<int64_t>(call.unit.sizeOf(typeArgumentOf(type)).value_or(0));
  return nodes.sequence(
      {nodes.fill(*call.site.destination, call.unit.sizeOf(type), Filling::External),
       nodes.store(data->first, tensor.apply(TensorOp::Data, {}, bytes)),
       nodes.store(rank->first, nodes.cast(kInt32, tensor.apply(TensorOp::Rank)))});
}

/// An offset that follows from an index and from sizes that are the caller's.
Meaning offsetOfIndex(LibraryCall &call) {
  return call.yieldUnknown(Opacity::Computed, {call.argument(0), call.nodes.unknown(kInt64)});
}

constexpr llvm::StringRef kAccessors = "at::...TensorAccessor, at::...TensorAccessorBase";

} // namespace

Rows accessorRows() {
  static constexpr Row kRows[] = {
      {kTensors, "...packed_accessor, packed_accessor...", 0, pack},
      {kAccessors, "size", 1, entry<false>},
      {kAccessors, "stride", 1, entry<true>},
      {kAccessors, "data", "return pointer(this) + 0"},
      {kAccessors, "operator[]", 1, subscript},
      {"at", "getTensorInfo", 1, tensorInfo},
      {"at::IndexToOffset", "get", 2, offsetOfIndex},
  };
  return kRows;
}

} // namespace indexlint::lower
