#include "checks/lower/library/Row.h"
#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

template <TensorOp Which> Meaning attribute(LibraryCall &call) {
  TensorCall tensor(call);
  // `is_contiguous` may be asked about another order of the axes.
  return tensor.hasSubject() && !call.isGiven(tensor.at(0)) && !call.site.destination
             ? Meaning(call.yield(tensor.apply(Which)))
             : std::nullopt;
}

template <TensorOp Which> Meaning alongAxis(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.hasSubject() && tensor.isNumber(0) && !call.site.destination
             ? Meaning(call.yield(tensor.apply(Which, {tensor.number(0)})))
             : std::nullopt;
}

Meaning byteCount(LibraryCall &call) {
  TensorCall tensor(call);
  return call.yield(call.nodes.binary(Operator::Multiply, tensor.apply(TensorOp::Count),
                                      tensor.apply(TensorOp::ElementBytes)));
}

Meaning data(LibraryCall &call) {
  if (!call.type.isPointer())
    return std::nullopt;
  const std::optional<uint64_t> bytes =
      call.unit.sizeOf(call.site.expression->getType()->getPointeeType());
  return TensorCall(call).apply(TensorOp::Data, {}, static_cast<int64_t>(bytes.value_or(0)));
}

Meaning sizes(LibraryCall &call) {
  TensorCall tensor(call);
  if (!call.site.destination)
    return std::nullopt;
  return call.nodes.sequence(
      {call.yield(tensor.apply(TensorOp::Sizes)),
       call.nodes.store(call.countField(*call.site.destination),
                        call.nodes.cast(kUInt64, tensor.apply(TensorOp::Rank)))});
}

Meaning elementType(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.yieldType(tensor.apply(TensorOp::Type));
}

/// What makes, converts or changes options and types. All but the element type is left out.
Meaning options(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  if (!tensor.typeIn(call.site.expression->getType(), [&] { return nodes.unknown(kPointer); }) ||
      classNameOf(call.site.expression->getType()) == "optional")
    return std::nullopt;
  const NodeId asked = call.keep(tensor.requestedType(0));
  const Meaning own = call.site.object != nullptr
                          ? tensor.typeIn(call.objectType(), [&] { return call.object(); })
                          : std::nullopt;
  if (call.site.callee->getPrimaryTemplate() != nullptr && call.count() == 0)
    return tensor.yieldType(nodes.unknown(kInt64));
  return tensor.yieldType(
      own ? nodes.make(
                Op::If, kInt64,
                {nodes.binary(Operator::Equal, asked, nodes.constant(kNoTensorType)), *own, asked})
          : asked);
}

Meaning compare(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  const size_t last = call.count() - 1;
  const bool isMethod = call.site.object != nullptr;
  const clang::QualType leftType = isMethod ? call.objectType() : call[0].getType();
  const auto left = [&] { return isMethod ? call.object() : call.argument(0); };
  NodeId isSame = 0;
  if (const auto right = tensor.list(last); right && classNameOf(leftType).ends_with("ArrayRef")) {
    const NodeId holder = left();
    isSame = tensor.make(TensorOp::SameLists,
                         {call.pointerIn(holder), call.countIn(holder), (*right)[0], (*right)[1]});
  } else {
    const Meaning first = tensor.typeIn(leftType, left);
    const Meaning second = tensor.typeIn(call[last].getType(), [&] { return call.argument(last); });
    // Two of the old `type()`s differ by their device too.
    if (!first || !second || classNameOf(leftType) == "DeprecatedTypeProperties")
      return std::nullopt;
    isSame = nodes.binary(Operator::Equal, *first, *second);
  }
  return call.name == "operator!=" ? nodes.negation(isSame) : isSame;
}

Meaning makeList(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId list = call.object();
  const auto set = [&](NodeId first, NodeId count) {
    return nodes.sequence(
        {nodes.store(list, first), nodes.store(call.countField(list), nodes.cast(kUInt64, count))});
  };
  if (call.count() == 0)
    return set(nodes.constant(0, kPointer), nodes.constant(0));
  const clang::QualType given = call[0].getType();
  if (call.count() == 2)
    return given->isPointerType() && call[1].getType()->isIntegerType()
               ? Meaning(set(call.argument(0), call.argument(1)))
               : std::nullopt;
  const NodeId source = call.address(0);
  if (llvm::is_contained({"initializer_list", "vector", "ArrayRef", "HeaderOnlyArrayRef"},
                         classNameOf(given)))
    return set(call.pointerIn(source), call.countIn(source));
  const std::optional<uint64_t> whole = call.unit.sizeOf(given);
  const std::optional<uint64_t> stride = call.unit.sizeOf(typeArgumentOf(call.objectType()));
  const bool isRun =
      given->isArrayType() || classNameOf(given) == "array" ||
      clang::ASTContext::hasSameUnqualifiedType(given, typeArgumentOf(call.objectType()));
  return isRun && whole && stride
             ? Meaning(set(source, nodes.constant(static_cast<int64_t>(*whole / *stride))))
             : std::nullopt;
}

Meaning listEntry(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (call.unit.scalarType(typeArgumentOf(call.objectType())) != kInt64)
    return std::nullopt;
  const NodeId list = call.object();
  NodeId index = call.count() > 0 ? call.argument(0, kInt64) : nodes.constant(0);
  if (call.name == "back")
    index = nodes.binary(Operator::Subtract, call.countIn(list), nodes.constant(1));
  return call.yield(TensorCall(call).make(TensorOp::ListEntry, {call.pointerIn(list), index},
                                          call.lowering.spell(*call.site.expression).text));
}

Meaning share(LibraryCall &call) {
  if (!TensorCall::isTensor(call[0].getType()) && !classNameOf(call[0].getType()).ends_with("Arg"))
    return std::nullopt;
  const NodeId source = call.pointerIn(call.address(0));
  return call.nodes.sequence({call.nodes.store(call.object(), source), call.object()});
}

Meaning sameTensor(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject())
    return std::nullopt;
  return call.site.destination ? call.yield(call.pointerIn(tensor.handle())) : tensor.handle();
}

Meaning factory(LibraryCall &call) {
  TensorCall tensor(call);
  const auto shape = tensor.list(tensor.at(0));
  if (!shape)
    return std::nullopt;
  NodeId type = call.keep(tensor.requestedType(tensor.at(1)));
  if (tensor.hasSubject())
    type = call.nodes.make(
        Op::If, kInt64,
        {call.nodes.binary(Operator::Equal, type, call.nodes.constant(kNoTensorType)),
         tensor.apply(TensorOp::Type), type});
  // Without one, `full` takes its type from the value.
  else if (call.name == "full")
    type = call.nodes.make(
        Op::If, kInt64,
        {call.nodes.binary(Operator::Equal, type, call.nodes.constant(kNoTensorType)),
         call.nodes.unknown(kInt64), type});
  return call.yield(tensor.make(TensorOp::Make, {(*shape)[0], (*shape)[1], type}));
}

Meaning like(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject() || !call.site.destination)
    return std::nullopt;
  return call.yield(tensor.apply(TensorOp::Like, {tensor.requestedType(tensor.at(0))}));
}

Meaning contiguous(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject())
    return std::nullopt;
  return call.yield(call.isGiven(tensor.at(0))
                        ? tensor.apply(TensorOp::Like, {call.nodes.constant(kNoTensorType)})
                        : tensor.apply(TensorOp::Contiguous));
}

/// The list of sizes that is given, or that of the tensor that is given in its place.
std::optional<std::array<NodeId, 2>> shapeArgument(TensorCall &tensor, size_t position) {
  LibraryCall &call = tensor.call;
  if (position >= call.count() || !TensorCall::isTensor(call[position].getType()))
    return tensor.list(position);
  const NodeId other = call.pointerIn(call.address(position));
  const std::string name = call.lowering.spell(call[position]).text;
  return std::array{tensor.make(TensorOp::Sizes, {other}, name),
                    tensor.make(TensorOp::Rank, {other}, name)};
}

template <TensorOp Which> Meaning byList(LibraryCall &call) {
  TensorCall tensor(call);
  const auto shape = tensor.hasSubject() ? shapeArgument(tensor, tensor.at(0)) : std::nullopt;
  return shape ? Meaning(call.yield(tensor.apply(Which, *shape))) : std::nullopt;
}

template <TensorOp Which, size_t Count> Meaning byNumbers(LibraryCall &call) {
  TensorCall tensor(call);
  Steps numbers;
  for (size_t position = 0; position < Count && tensor.isNumber(position); ++position)
    numbers.push_back(tensor.number(position));
  return tensor.hasSubject() && numbers.size() == Count
             ? Meaning(call.yield(tensor.apply(Which, numbers)))
             : std::nullopt;
}

Meaning transposeMatrix(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.hasSubject()
             ? Meaning(call.yield(tensor.apply(TensorOp::Transpose,
                                               {call.nodes.constant(0), call.nodes.constant(-1)})))
             : std::nullopt;
}

Meaning selectFirst(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.isNumber(0) ? Meaning(call.yield(tensor.apply(
                                  TensorOp::Select, {call.nodes.constant(0), tensor.number(0)})))
                            : std::nullopt;
}

Meaning flatten(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject() || call.isGiven(tensor.at(0)))
    return std::nullopt;
  const NodeId all = call.lowering.temporary(call.unit.context().LongLongTy, call.steps);
  call.steps.push_back(call.nodes.store(all, call.nodes.constant(-1)));
  return call.yield(tensor.apply(TensorOp::Reshape, {all, call.nodes.constant(1)}));
}

/// Its ends count from the back if negative, are clamped to the axis, and may be left out.
Meaning slice(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  if (!tensor.hasSubject() || !tensor.isNumber(0) || tensor.count() < 3 ||
      call.isGiven(tensor.at(3)))
    return std::nullopt;
  const NodeId axis = tensor.number(0);
  const NodeId size = call.keep(tensor.apply(TensorOp::Size, {axis}));
  const auto end = [&](size_t position, NodeId otherwise) {
    NodeId given = call.argument(tensor.at(position));
    if (nodes.typeOf(given).isPointer())
      given = nodes.make(
          Op::If, kInt64,
          {nodes.load(kBool, call.countField(given)), nodes.load(kInt64, given), otherwise});
    given = call.keep(nodes.cast(kInt64, given));
    const NodeId forwards = nodes.make(
        Op::If, kInt64,
        {nodes.binary(Operator::Less, given, nodes.constant(0)),
         nodes.binary(Operator::Max, nodes.binary(Operator::Add, given, size), nodes.constant(0)),
         given});
    return call.keep(nodes.binary(Operator::Min, forwards, size));
  };
  const NodeId start = end(1, nodes.constant(0));
  const NodeId length = nodes.binary(
      Operator::Max, nodes.binary(Operator::Subtract, end(2, size), start), nodes.constant(0));
  return call.yield(tensor.apply(TensorOp::Narrow, {axis, start, length}));
}

/// Whatever changes a tensor's shape where it is. Only `resize_` says to what.
Meaning resize(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  if (!tensor.hasSubject())
    return std::nullopt;
  const auto shape =
      call.name.starts_with("resize_") ? shapeArgument(tensor, tensor.at(0)) : std::nullopt;
  const NodeId resized = call.keep(
      shape ? tensor.make(TensorOp::Make, {(*shape)[0], (*shape)[1], tensor.apply(TensorOp::Type)})
            : call.pointerIn(tensor.handle()));
  return nodes.sequence(
      {tensor.apply(TensorOp::Retire), nodes.store(tensor.handle(), resized), tensor.handle()});
}

NodeId sameShape(TensorCall &tensor, const std::array<NodeId, 2> &other) {
  return tensor.make(TensorOp::SameLists, {tensor.apply(TensorOp::Sizes),
                                           tensor.apply(TensorOp::Rank), other[0], other[1]});
}

Meaning isSameSize(LibraryCall &call) {
  TensorCall tensor(call);
  const auto other = tensor.hasSubject() ? shapeArgument(tensor, tensor.at(0)) : std::nullopt;
  return other ? Meaning(sameShape(tensor, *other)) : std::nullopt;
}

Meaning check(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  if (!tensor.hasSubject())
    return std::nullopt;
  const auto equals = [&](TensorOp op, NodeId wanted) {
    return nodes.assume(nodes.binary(Operator::Equal, tensor.apply(op), wanted));
  };
  const auto hasSize = [&](size_t position) {
    const NodeId size = tensor.apply(TensorOp::Size, {tensor.number(position)});
    return nodes.assume(nodes.binary(Operator::Equal, size, tensor.number(position + 1)));
  };
  if (call.name == "checkContiguous")
    return nodes.assume(tensor.apply(TensorOp::IsContiguous));
  if (call.name == "check_dim_size")
    return nodes.sequence({equals(TensorOp::Rank, tensor.number(0)), hasSize(1)});
  if (call.name == "checkSize") {
    const auto list = tensor.list(tensor.at(0));
    return list ? nodes.assume(sameShape(tensor, *list)) : hasSize(0);
  }
  const TensorOp op = call.name.ends_with("Dim") ? TensorOp::Rank : TensorOp::Count;
  if (!call.name.starts_with("checkSame"))
    return equals(op, tensor.number(tensor.count() - 1));
  const NodeId other = call.pointerIn(call.address(tensor.at(0)));
  if (call.name == "checkSameSize")
    return nodes.assume(sameShape(
        tensor, {tensor.make(TensorOp::Sizes, {other}), tensor.make(TensorOp::Rank, {other})}));
  return equals(op, tensor.make(op, {other}));
}

constexpr llvm::StringRef kAnyForm = "at, at::Tensor, at::TensorBase";
constexpr llvm::StringRef kLists = "at::ArrayRef, at::HeaderOnlyArrayRef";

} // namespace

Rows tensorRows() {
  static constexpr Row kRows[] = {
      {"at::Tensor, at::TensorBase, at::TensorArg, at::TensorGeometryArg", "new, operator=", 1,
       share},
      {kAnyForm, "dim, ndimension", 0, attribute<TensorOp::Rank>},
      {kAnyForm, "numel", 0, attribute<TensorOp::Count>},
      {kTensors, "element_size, itemsize", 0, attribute<TensorOp::ElementBytes>},
      {kTensors, "is_contiguous", 0, attribute<TensorOp::IsContiguous>},
      {kAnyForm, "size", 1, alongAxis<TensorOp::Size>},
      {kAnyForm, "stride", 1, alongAxis<TensorOp::Stride>},
      {kTensors, "nbytes", 0, byteCount},
      {kTensors, "data, ...data_ptr", 0, data},
      {kTensors, "sizes", 0, sizes},
      {kTensors, "scalar_type, dtype, type, options", 0, elementType},
      {"at::TensorOptions, at::TypeMeta, at::DeprecatedTypeProperties", "...", 0, options},
      {"at, detail",
       "dtype, device, layout, requires_grad, scalar_type, typeMetaToScalarType, "
       "scalarTypeToTypeMeta",
       0, options},
      {"at...", "operator==, operator!=, equals", 1, compare},
      {kLists, "new", 0, makeList},
      {kLists, "size", "return count(this)"},
      {kLists, "empty", "return count(this) == 0"},
      {kLists, "operator[], at, front, back", 0, listEntry},
      {kLists, "operator[], at", "return pointer(this)[$0]"},
      {kLists, "data, begin, cbegin", "return pointer(this) + 0"},
      {kLists, "end, cend", "return pointer(this) + count(this)"},
      {kAnyForm, "empty, zeros, ones, full, rand, randn, new_empty, new_zeros, new_ones, new_full",
       1, factory},
      {kAnyForm, "..._like, clone, to, toType, type_as, cuda", 0, like},
      {kAnyForm, "contiguous", 0, contiguous},
      {kAnyForm, "view, view_as, reshape, reshape_as", 1, byList<TensorOp::Reshape>},
      {kAnyForm, "expand, expand_as, broadcast_to", 1, byList<TensorOp::Expand>},
      {kAnyForm, "permute", 1, byList<TensorOp::Permute>},
      {kAnyForm, "flatten", 0, flatten},
      {kAnyForm, "transpose", 2, byNumbers<TensorOp::Transpose, 2>},
      {kAnyForm, "narrow", 3, byNumbers<TensorOp::Narrow, 3>},
      {kAnyForm, "select", 2, byNumbers<TensorOp::Select, 2>},
      {kAnyForm, "unsqueeze", 1, byNumbers<TensorOp::Unsqueeze, 1>},
      {kAnyForm, "t", 0, transposeMatrix},
      {kTensors, "operator[]", 1, selectFirst},
      {kAnyForm, "slice", 3, slice},
      {kAnyForm, "resize_..., set_, squeeze_, unsqueeze_, t_, transpose_, as_strided_, ..._out", 0,
       resize},
      {kAnyForm, "detach, set_requires_grad, ..._, operator+=, operator-=, operator*=, operator/=",
       0, sameTensor},
      {kAnyForm, "is_same_size", 1, isSameSize},
      {"at", "checkDim, checkSize, checkNumel, checkSameDim, checkSameSize, checkSameNumel", 3,
       check},
      {"at", "checkContiguous", 2, check},
      {"at", "check_dim_size", 4, check},
      {"at", "GET_BLOCKS", "require($0 > 0); return ($0 - 1) / $1 + 1"},
  };
  return kRows;
}

} // namespace indexlint::lower
